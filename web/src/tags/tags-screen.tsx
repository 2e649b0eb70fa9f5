import { Search, SearchX, Tag, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { apiUrl } from "../api/client";
import type { Answer, TagCount } from "../api/types";
import { useGet } from "../api/use-load";
import { href } from "../shell/router";
import { useSession } from "../shell/session";
import { useLinksChanged } from "../state/link-changes";
import { plural } from "../text/numbers";
import { Button, IconButton } from "../ui/button";
import { openDialog } from "../ui/dialog";
import { verbatim } from "../ui/fields";
import { Page } from "../ui/page";
import { Row, RowIcon } from "../ui/paged";
import { Empty, Loaded } from "../ui/states";
import { DeleteDialog, RenameDialog } from "./tag-dialogs";

function TagRow({ entry, all }: { entry: TagCount; all: TagCount[] }) {
  const { can } = useSession();
  const { tag, links } = entry;
  const actions = can.edit && (
    <>
      <Button aria-label={`Rename ${tag}`} onClick={() => openDialog(<RenameDialog entry={entry} all={all} />)}>
        Rename
      </Button>
      <IconButton icon={Trash2} label={`Delete ${tag}`} onClick={() => openDialog(<DeleteDialog entry={entry} />)} />
    </>
  );
  return (
    <Row
      lead={<RowIcon icon={Tag} />}
      title={<a href={href("", { tag })}>{tag}</a>}
      detail={plural(links, "link")}
      actions={actions}
    />
  );
}

const pageSize = 100;

function TagList({ all }: { all: TagCount[] }) {
  const [wanted, setWanted] = useState("");
  const [most, setMost] = useState(pageSize);
  const found = all.filter(({ tag }) => tag.toLowerCase().includes(wanted.trim().toLowerCase()));
  if (all.length === 0) {
    return (
      <Empty icon={Tag} title="No tags yet">
        Give a link one in its options, or select some in <a href={href("")}>the list of links</a> and press Tag.
      </Empty>
    );
  }
  return (
    <>
      <div class="filters">
        <div class="search">
          <Search />
          <input
            type="search"
            {...verbatim}
            aria-label="Search tags"
            placeholder="Search"
            value={wanted}
            onInput={(event) => setWanted(event.currentTarget.value)}
          />
        </div>
      </div>
      {found.length === 0 && <Empty icon={SearchX} title="No tag matches" />}
      <ul class="rows">
        {found.slice(0, most).map((entry) => (
          <TagRow key={entry.tag} entry={entry} all={all} />
        ))}
      </ul>
      {found.length > most && (
        <div class="more">
          <Button onClick={() => setMost(most + pageSize)}>Show more</Button>
        </div>
      )}
    </>
  );
}

export function TagsScreen() {
  const load = useGet<Answer<"listTags">>(apiUrl("tags"));
  useLinksChanged(load.reload);
  return (
    <Page title="Tags" about="Tags that differ only in letter case are one tag.">
      <div class="card">
        <Loaded load={load}>{({ items }) => <TagList all={items} />}</Loaded>
      </div>
    </Page>
  );
}
