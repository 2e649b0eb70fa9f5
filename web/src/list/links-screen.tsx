import { Keyboard, Link2, SearchX } from "lucide-preact";
import type { LinkFilter, Status } from "../api/types";
import { Composer } from "../compose/composer";
import { useTags } from "../compose/tags-field";
import { keyOf } from "../link/link-actions";
import { href, usePlace } from "../shell/router";
import { useSession } from "../shell/session";
import { announceLinksChanged, useLinksChanged } from "../state/link-changes";
import { ExportMenu } from "../transfer/export-menu";
import { IconButton } from "../ui/button";
import { Page } from "../ui/page";
import { Paged } from "../ui/paged";
import { Empty } from "../ui/states";
import { BulkBar } from "./bulk/bulk-bar";
import { useBulkActions } from "./bulk/use-bulk-actions";
import { Filters } from "./filters";
import { showShortcuts, useListKeys } from "./keyboard";
import { LinkRow } from "./link-row";
import { useTrends } from "./sparkline";
import { Summary } from "./summary";
import { useLinks } from "./use-links";
import { useSelection } from "./use-selection";

const isFiltered = (filter: LinkFilter) => Object.values(filter).some(Boolean);

function NoLinks({ filter }: { filter: LinkFilter }) {
  const { can } = useSession();
  const { q, ...others } = filter;
  if (isFiltered(filter)) {
    return (
      <Empty icon={SearchX} title="No link matches">
        Try other words,{" "}
        {q && isFiltered(others) && (
          <>
            <a href={href("", { q })}>search all links</a>,{" "}
          </>
        )}
        {filter.status !== "deleted" && (
          <>
            <a href={href("", { ...filter, status: "deleted" })}>look among the deleted links</a>,{" "}
          </>
        )}
        or <a href={href("")}>clear the filters</a>.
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
  // The server refuses a status that it does not know, and the list then says so.
  const filter = {
    q: q?.trim() || undefined,
    tag: tag || undefined,
    status: (status || undefined) as Status | undefined,
    domain: domain || undefined,
  };
  const { url, pages, total, isCounting } = useLinks(filter, sort);
  const links = pages.data ?? [];
  const tags = useTags();
  useLinksChanged(tags.reload);
  const trends = useTrends(links);

  // Until the new rows have come, those on the screen are not what the filters match.
  const selection = useSelection(pages.stale ? [] : links, url);
  const bulk = useBulkActions(selection, filter);
  useListKeys({ links, selection, bulk, mayEdit: can.edit });

  const pageActions = (
    <>
      <span class="pointer-only">
        <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={showShortcuts} />
      </span>
      <ExportMenu filters={filter} />
    </>
  );
  return (
    <Page title="Links" actions={pageActions}>
      {can.edit && <Composer onCreated={() => announceLinksChanged()} />}
      <section class="card" aria-label="Your links">
        <Filters tags={tags.names} />
        <Summary
          awaited={pages.stale ? url : null}
          isSearch={filter.q !== undefined}
          isFiltered={isFiltered(filter)}
          total={total}
          isCounting={isCounting}
        />
        <Paged pages={pages} empty={<NoLinks filter={filter} />}>
          {(link) => (
            <LinkRow
              key={keyOf(link)}
              link={link}
              trend={trends.get(keyOf(link))}
              selected={selection.has(link)}
              onToggle={(options) => selection.toggle(link, options)}
            />
          )}
        </Paged>
      </section>
      {selection.links.length > 0 && (
        <BulkBar
          selection={selection}
          bulk={bulk}
          loaded={links.length}
          hasMore={pages.loadMore !== null}
          isFiltered={isFiltered(filter)}
          total={total}
        />
      )}
    </Page>
  );
}
