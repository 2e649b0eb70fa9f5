import { ArchiveRestore, ArrowLeft, SearchX, Trash2 } from "lucide-preact";
import { hasCode, linkUrl, post } from "../api/client";
import type { Link } from "../api/types";
import { type Load, useGet } from "../api/use-load";
import { listHref, redirect, usePlace } from "../shell/router";
import { useSession } from "../shell/session";
import { useLinksChanged } from "../state/link-changes";
import { decoded } from "../text/urls";
import { Button } from "../ui/button";
import { Page } from "../ui/page";
import { Empty, Loaded } from "../ui/states";
import { attempt } from "../ui/toast";
import { LinkHead } from "./link-head";
import { LinkStats } from "./link-stats";

function Absent({ load, restoreUrl }: { load: Load<Link>; restoreUrl: string }) {
  const { can } = useSession();
  if (hasCode(load.error, "NOT_FOUND")) {
    return (
      <Empty icon={SearchX} title="This workspace has no such link">
        Check the address, or try another workspace.
      </Empty>
    );
  }
  if (!hasCode(load.error, "GONE")) return <Loaded load={load}>{() => null}</Loaded>;
  const restore = can.edit && (
    <Button icon={ArchiveRestore} onClick={() => attempt(post<"restoreLink">(restoreUrl).then(load.reload))}>
      Restore
    </Button>
  );
  return (
    <Empty icon={Trash2} title="This link is deleted" action={restore}>
      Visitors are told that it is gone. Its code stays taken, and its clicks are kept.
    </Empty>
  );
}

export function LinkScreen() {
  const { path, query } = usePlace();
  const name = { short_code: decoded(path.slice("links/".length)), domain: query.domain ?? "" };
  const load = useGet<Link>(linkUrl(name));
  const link = load.stale ? undefined : load.data;
  useLinksChanged((changed) => {
    const isMoved =
      link && changed?.some((now) => now.short_url === link.short_url && now.workspace !== link.workspace);
    if (isMoved) redirect(listHref());
    else load.reload();
  });
  return (
    <>
      <a class="back" href={listHref()}>
        <ArrowLeft />
        Links
      </a>
      {link ? (
        <div class="page">
          <LinkHead link={link} onChanged={load.reload} />
          <LinkStats link={link} />
        </div>
      ) : (
        <Page title={name.short_code}>
          <Absent load={load} restoreUrl={linkUrl(name, "/restore")} />
        </Page>
      )}
    </>
  );
}
