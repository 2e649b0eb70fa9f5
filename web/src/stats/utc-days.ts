// Old clicks are kept only by the UTC day. The server counts such a day on the viewer's date that has its noon.

import type { Stats, Totals } from "../api/types";

const halfDay = 12 * 3_600_000;

/**
 * The instant before which a series' days are UTC days, or null if none are. It is the period's end if the retention
 * settings do not explain them, as after `retention.hour_days` was raised.
 */
export function utcDaysEnd({ resolution, from, to }: Totals, { kept_from }: Stats) {
  if (resolution !== "day") return null;
  return Date.parse(from) + halfDay <= Date.parse(kept_from.hour) ? kept_from.hour : to;
}

/** The UTC date that a bucket of `totals` stands for, if it is a day and is kept only as that. */
export function utcDateOf(start: string, totals: Totals, stats: Stats) {
  const end = utcDaysEnd(totals, stats);
  const within = new Date(Date.parse(start) + halfDay - 1);
  if (!end || stats.interval !== "day" || within.getTime() >= Date.parse(end)) return undefined;
  return within.toISOString().slice(0, 10);
}
