import type { Interval, Stats, Totals } from "../../api/types";
import { utcDateOf } from "../utc-days";

type Format = Intl.DateTimeFormatOptions;

const date = { day: "numeric", month: "short" } as const;
const fullDate = { ...date, weekday: "short", year: "numeric" } as const;
const byTime = {
  tick: { timeStyle: "short" },
  within: date,
  full: { ...date, year: "numeric", hour: "numeric", minute: "2-digit" },
} as const;

/** `within` is the larger unit, which a tick names on a second line whenever it changes. */
const formats: Record<Interval, Record<"tick" | "within" | "full", Format>> = {
  minute: byTime,
  hour: byTime,
  day: { tick: date, within: { year: "numeric" }, full: fullDate },
  month: { tick: { month: "short" }, within: { year: "numeric" }, full: { month: "long", year: "numeric" } },
};

const inFormat = (time: string, format: Format) => new Date(time).toLocaleString(undefined, format);

/** The whole name of a bucket of the period, or of the one before. */
export function bucketName(stats: Stats, totals: Totals, at: number) {
  const start = totals.series[at]?.start;
  if (!start) return "";
  const utcDate = utcDateOf(start, totals, stats);
  if (utcDate) return `${inFormat(utcDate, { ...fullDate, timeZone: "UTC" })} (UTC day)`;
  return inFormat(start, formats[stats.interval].full);
}

/** The lines of text under each of these buckets. */
export function tickNames({ series, interval }: Stats, ticks: number[]) {
  const { tick, within } = formats[interval];
  let lastUnit = "";
  return ticks.map((at) => {
    const start = series[at]?.start;
    if (!start) return [];
    const unit = inFormat(start, within);
    const lines = unit === lastUnit ? [inFormat(start, tick)] : [inFormat(start, tick), unit];
    lastUnit = unit;
    return lines;
  });
}

/** How many buckets may lie between two ticks. Those for hours divide a day, so that ticks fall on midnights. */
export function tickSteps({ interval }: Stats) {
  if (interval === "day") return [1, 2, 3, 4, 7, 14, 21, 28, 56, 91, 182, 364];
  return interval === "minute" ? [1, 2, 5, 10, 15, 20, 30, 60] : [1, 2, 3, 4, 6, 12, 24, 48, 120, 600, 3000, 12_000];
}

/** 1, 2, 5, 10, 20 and so on. */
export const countSteps = Array.from({ length: 12 }, (_, power) =>
  [1, 2, 5].map((digit) => digit * 10 ** power),
).flat();
