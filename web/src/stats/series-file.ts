import type { Stats, Totals } from "../api/types";
import { localMoment, timeZone } from "../text/dates";
import { utcDateOf } from "./utc-days";

type Column = [name: string, cells: (string | number)[]];

function columnsOf(totals: Totals, stats: Stats, prefix: string): Column[] {
  const { series } = totals;
  const utcDates = series.map(({ start }) => utcDateOf(start, totals, stats) ?? "");
  const columns: Column[] = [
    [`${prefix}start (${timeZone})`, series.map(({ start }) => localMoment(new Date(start)).replace("T", " "))],
    [`${prefix}clicks`, series.map(({ clicks }) => clicks)],
  ];
  return utcDates.some(Boolean) ? [...columns, [`${prefix}utc_day`, utcDates]] : columns;
}

/** The chart as CSV. The server's own has times in UTC, which a spreadsheet would put on the wrong date. */
export function seriesFile(stats: Stats) {
  const columns = [
    ...columnsOf(stats, stats, ""),
    ...(stats.previous ? columnsOf(stats.previous, stats, "previous_") : []),
  ];
  const length = Math.max(...columns.map(([, cells]) => cells.length));
  const rows = Array.from({ length }, (_, at) => columns.map(([, cells]) => cells[at] ?? ""));
  const lines = [columns.map(([name]) => name), ...rows].map((cells) => `${cells.join(",")}\r\n`);
  return new Blob(lines, { type: "text/csv" });
}
