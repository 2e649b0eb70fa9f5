import { useEffect } from "preact/hooks";
import { call, type Query } from "../api/client";
import { useLoad } from "../api/use-load";
import { timeZone } from "../text/dates";
import { type Period, usePeriod } from "./period";

/** Figures for the period in the address, asked for again each time that `round` grows. */
export function useFigures<T>(urlOf: (period: Query, interval: Period["interval"]) => string, round: number) {
  const { key, period } = usePeriod();
  const load = useLoad(`${urlOf({}, "day")} ${key}`, (signal) => {
    const { from, to, interval } = period();
    return call<T>(urlOf({ from, to, tz: timeZone }, interval), { signal });
  });
  useEffect(() => {
    if (round > 0) load.refresh();
  }, [round]);
  return load;
}
