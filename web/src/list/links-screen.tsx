import { Keyboard, Link2, SearchX } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { apiUrl } from "../api/client";
import type { Link } from "../api/types";
import { usePages } from "../api/use-pages";
import { Composer } from "../compose/composer";
import { useTags } from "../compose/tags-field";
import { keyOf, linkActions } from "../link/link-actions";
import { href, usePlace } from "../shell/router";
import { useSession } from "../shell/session";
import { ExportMenu } from "../transfer/export-menu";
import { IconButton } from "../ui/button";
import { Page } from "../ui/page";
import { Paged } from "../ui/paged";
import { Empty } from "../ui/states";
import { BulkBar } from "./bulk-bar";
import { Filters } from "./filters";
import { showShortcuts, useListKeys } from "./keyboard";
import { LinkRow } from "./link-row";
import { useTrends } from "./sparkline";

function NoLinks({ filtered }: { filtered: boolean }) {
  const { can } = useSession();
  if (filtered) {
    return (
      <Empty icon={SearchX} title="No link matches">
        Try other words, or <a href={href("")}>clear the filters</a>.
      </Empty>
    );
  }
  return (
    <Empty icon={Link2} title="No links yet">
      {can.edit && (
        <>
          Paste a URL above to make the first, or <a href={href("import")}>bring yours from another shortener</a>.
        </>
      )}
    </Empty>
  );
}

export function LinksScreen() {
  const { can } = useSession();
  const { q, tag, status, domain, sort } = usePlace().query;
  const filters = { q, tag, status, domain };
  const url = apiUrl("urls", { ...filters, sort, limit: 50 });
  const pages = usePages<Link>(url);
  const links = pages.data ?? [];
  const tags = useTags();
  const trends = useTrends(links);

  const [chosen, setChosen] = useState<ReadonlySet<string>>(new Set());
  useEffect(() => setChosen(new Set()), [url]);
  const selection = links.filter((link) => chosen.has(keyOf(link)));
  const select = (some: Link[]) => setChosen(new Set(some.map(keyOf)));
  const toggle = (link: Link) =>
    select(selection.includes(link) ? selection.filter((other) => other !== link) : [...selection, link]);

  // A changed row stays where it is, even a deleted one, so that nothing jumps under the pointer.
  const actions = linkActions((changed) => {
    const byKey = new Map(changed.map((link) => [keyOf(link), link]));
    pages.change((items) => items.map((link) => byKey.get(keyOf(link)) ?? link));
    tags.reload();
  });
  useListKeys({ links, actions, toggle, clear: () => select([]), mayEdit: can.edit });
  const onCreated = () => {
    pages.reload();
    tags.reload();
  };

  const pageActions = (
    <>
      <span class="pointer-only">
        <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={showShortcuts} />
      </span>
      <ExportMenu filters={filters} />
    </>
  );
  return (
    <Page title="Links" actions={pageActions}>
      {can.edit && <Composer onCreated={onCreated} />}
      <section class="card" aria-label="Your links">
        <Filters tags={tags.names} />
        <Paged pages={pages} empty={<NoLinks filtered={Object.values(filters).some(Boolean) || sort === "clicks"} />}>
          {(link) => (
            <LinkRow
              key={keyOf(link)}
              link={link}
              trend={trends.get(keyOf(link))}
              actions={actions}
              selected={chosen.has(keyOf(link))}
              onToggle={() => toggle(link)}
            />
          )}
        </Paged>
      </section>
      {sort === "clicks" && (
        <p class="hint">This order covers the 1,000 most clicked links, and none without a click.</p>
      )}
      {selection.length > 0 && <BulkBar selection={selection} all={links} select={select} actions={actions} />}
    </Page>
  );
}
