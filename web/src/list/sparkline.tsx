import { useState } from "preact/hooks";
import { apiUrl, post } from "../api/client";
import type { Answer, Link } from "../api/types";
import { useLoad } from "../api/use-load";
import { keyOf } from "../link/link-actions";
import { timeZone } from "../text/dates";
import { plural } from "../text/numbers";

type Trend = Answer<"getTrends">["items"][number];

const mostPerCall = 100;

/** Each link's last days, by its key. They come after the list, and it does without them if they fail. */
export function useTrends(links: Link[]): ReadonlyMap<string, Trend> {
  const [known] = useState(() => new Map<string, Trend>());
  const missing = links.filter((link) => link.clicks && !known.has(keyOf(link))).slice(0, mostPerCall);
  useLoad(missing.map(keyOf).join(" ") || null, async (signal) => {
    const names = missing.map(({ short_code, domain }) => ({ code: short_code, domain }));
    const { items } = await post<"getTrends">(apiUrl("stats/trends", { tz: timeZone }), { links: names }, { signal });
    for (const [at, link] of missing.entries()) known.set(keyOf(link), items[at] ?? null);
  });
  return known;
}

const width = 84;
const height = 26;

export function Sparkline({ counts }: { counts: Trend | undefined }) {
  const days = counts ?? [0, 0];
  const total = days.reduce((sum, clicks) => sum + clicks, 0);
  const most = Math.max(1, ...days);
  const points = days
    .map(
      (clicks, at) =>
        `${((at * width) / (days.length - 1)).toFixed(1)},${(height - 1 - (clicks / most) * (height - 2)).toFixed(1)}`,
    )
    .join(" ");
  return (
    <svg class="sparkline" data-flat={total === 0} viewBox={`0 0 ${width} ${height}`} role="img" aria-hidden={!counts}>
      <title>{`${plural(total, "click")} in 14 days`}</title>
      <polygon points={`0,${height} ${points} ${width},${height}`} />
      <polyline points={points} />
    </svg>
  );
}
