// The period that the address names: a preset such as `range=7d`, or `from` and `to`.

import type { Interval } from "../../api/types";
import { usePlace } from "../../shell/router";
import { localDate } from "../../text/dates";

export interface Period {
  /** A date or an instant. */
  from: string;
  /** The last date that is included. */
  to?: string;
  interval: Interval;
}

const minute = 60_000;
const hour = 60 * minute;

function startOf(step: number, stepsBack: number) {
  const now = Date.now();
  const sinceStart = (now - new Date().getTimezoneOffset() * minute) % step;
  return new Date(now - sinceStart - stepsBack * step).toISOString();
}

function lastDays(days: number): Period {
  const start = new Date();
  start.setDate(start.getDate() - days + 1);
  return { from: localDate(start), interval: "day" };
}

function lastYear(): Period {
  const now = new Date();
  return { from: localDate(new Date(now.getFullYear(), now.getMonth() - 11, 1, 12)), interval: "month" };
}

type Preset = [range: string, period: () => Period];

const timePresets: Preset[] = [
  ["1h", () => ({ from: startOf(minute, 59), interval: "minute" })],
  ["24h", () => ({ from: startOf(hour, 23), interval: "hour" })],
];

const dayPresets: Preset[] = [
  ["7d", () => lastDays(7)],
  ["30d", () => lastDays(30)],
  ["90d", () => lastDays(90)],
  ["12m", lastYear],
];

export const usualRange = "30d";

const isDate = (text: string) => /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));
const isInstant = (text: string) => /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(text) && !Number.isNaN(Date.parse(text));

/** The viewer's date on which a period starts. */
export const firstDay = (from: string) => (isDate(from) ? from : localDate(new Date(from)));

export interface PeriodOptions {
  /** As in a shared report, which takes no times and has no series by the hour. */
  wholeDays?: boolean;
}

function between(from: string, to: string, { wholeDays }: PeriodOptions): Period {
  const days = (Date.parse(to) - Date.parse(firstDay(from))) / (24 * hour);
  const daily = days > 400 ? "month" : "day";
  return { from, to, interval: days < 3 && !wholeDays ? "hour" : daily };
}

/** `period` is a function because "the last hour" moves. `address` has the parameters that name this period. */
export function usePeriod(options: PeriodOptions = {}) {
  const { range = "", from = "", to = "", compare } = usePlace().query;
  const presets = new Map(options.wholeDays ? dayPresets : [...timePresets, ...dayPresets]);
  const compares = compare === "previous";
  const common = { ranges: [...presets.keys()], compares };
  if ((isDate(from) || (isInstant(from) && !options.wholeDays)) && isDate(to)) {
    const address = { from, to, compare: compares && compare };
    return { ...common, range: "custom", address, period: () => between(from, to, options) };
  }
  const known = presets.has(range) ? range : usualRange;
  const address = { range: known !== usualRange && known, compare: compares && compare };
  return { ...common, range: known, address, period: presets.get(known) as () => Period };
}
