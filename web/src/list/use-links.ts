import { useMemo } from "preact/hooks";
import { apiUrl } from "../api/client";
import type { Answer, Link, LinkFilter } from "../api/types";
import { useGet } from "../api/use-load";
import { type Pages, usePages } from "../api/use-pages";
import { isDeleted, keyOf } from "../link/link-actions";
import { useSession } from "../shell/session";
import { useLinksChanged } from "../state/link-changes";
import { useLastPosition, useReturn } from "./use-return";

const pageSize = 50;

/** A link whose clicks change its rank between two pages can be on both. */
const withoutRepeats = (links: Link[]) => [...new Map(links.map((link) => [keyOf(link), link])).values()];

/** The links that match and their number, which follow every change that the app makes. */
export function useLinks(filter: LinkFilter, sort: string | undefined) {
  const { me } = useSession();
  const url = apiUrl("urls", { ...filter, sort, limit: pageSize });
  const last = useLastPosition(url);
  // A reload keeps the pages that were loaded.
  const wanted = (): number => {
    const rowCount = loaded.stale ? last?.rowCount : loaded.data?.length;
    return Math.ceil((rowCount || 1) / pageSize) * pageSize;
  };
  const loaded: Pages<Link> = usePages<Link>(url, wanted);
  const links = useMemo(() => loaded.data && withoutRepeats(loaded.data), [loaded.data]);
  const isShown = links !== undefined && !loaded.stale;
  useReturn(url, last, isShown);

  // Counting reads every match, so it is asked for by itself, and only when the rows have come.
  const counted = useGet<Answer<"listLinks">>(isShown ? apiUrl("urls", { ...filter, limit: 1, count: true }) : null);

  useLinksChanged((changed) => {
    counted.reload();
    const shown = new Set(links?.map(keyOf));
    const isMissing = (link: Link) => !shown.has(keyOf(link)) && isDeleted(link) === (filter.status === "deleted");
    // An answer that is on its way may be from before the change.
    if (!changed || loaded.busy || changed.some(isMissing)) return loaded.reload();
    // A changed row stays where it is, even a deleted one, so that nothing jumps under the pointer.
    const byKey = new Map(changed.map((link) => [keyOf(link), link]));
    loaded.change((items) =>
      items.map((link) => byKey.get(keyOf(link)) ?? link).filter(({ workspace }) => workspace === me.workspace),
    );
  });

  const total = isShown && !counted.stale ? counted.data?.total : undefined;
  return { url, pages: { ...loaded, data: links }, total, isCounting: counted.busy };
}
