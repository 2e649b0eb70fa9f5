import type { Interval } from "../api/types";
import { changeQuery, usePlace } from "../shell/router";
import { localDate } from "../text/dates";
import { Segments } from "../ui/fields";

export interface Period {
  from: string;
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

const presets = new Map<string, () => Period>([
  ["1h", () => ({ from: startOf(minute, 59), interval: "minute" })],
  ["24h", () => ({ from: startOf(hour, 23), interval: "hour" })],
  ["7d", () => lastDays(7)],
  ["30d", () => lastDays(30)],
  ["90d", () => lastDays(90)],
  ["12m", lastYear],
]);

const usualRange = "30d";

function between(from: string, to: string): Period {
  const days = (Date.parse(to) - Date.parse(from)) / (24 * hour);
  const daily = days > 400 ? "month" : "day";
  return { from, to, interval: days < 3 ? "hour" : daily };
}

/** The period that the address names. `period` is a function because "the last hour" moves. */
export function usePeriod() {
  const { range = "", from, to } = usePlace().query;
  if (from && to) return { range: "custom", key: `${from} ${to}`, period: () => between(from, to) };
  const known = presets.has(range) ? range : usualRange;
  return { range: known, key: known, period: presets.get(known) as () => Period };
}

const choices = [...[...presets.keys()].map((range) => [range, range] as const), ["custom", "Custom"] as const];

export function PeriodPicker() {
  const { range, period } = usePeriod();
  const { from, to } = period();
  const today = localDate(new Date());
  const choose = (choice: string) =>
    changeQuery(
      choice === "custom"
        ? { range: null, from: from.includes("T") ? today : from, to: to ?? today }
        : { range: choice === usualRange ? null : choice, from: null, to: null },
    );
  const setEnd = (name: string) => (event: Event) => {
    const input = event.currentTarget as HTMLInputElement;
    if (input.checkValidity()) changeQuery({ [name]: input.value });
  };
  return (
    <>
      <Segments label="Period" choices={choices} value={range} onChoose={choose} />
      {range === "custom" && (
        <div class="date-range">
          <input
            type="date"
            aria-label="First day"
            required
            min="2000-01-01"
            max={to}
            defaultValue={from}
            onChange={setEnd("from")}
          />
          <span class="soft">to</span>
          <input
            type="date"
            aria-label="Last day"
            required
            min={from}
            max="2999-12-31"
            defaultValue={to}
            onChange={setEnd("to")}
          />
        </div>
      )}
    </>
  );
}
