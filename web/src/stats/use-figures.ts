import { call, hasCode, type Query, searchOf } from "../api/client";
import type { Click, Page, Stats } from "../api/types";
import { useSteadyLoad } from "../api/use-steady-load";
import { timeZone } from "../text/dates";
import { loadFigures } from "./load-figures";
import type { Subject } from "./subject";
import { type Live, mostClicksShown } from "./use-live";
import { useFilters } from "./view/filters";
import { usePeriod } from "./view/period";

/** The stats of the view in the address, asked for again each time that `round` changes. */
export function useFigures({ statsUrl }: Subject, round: number) {
  const { address, period, compares } = usePeriod();
  const filters = useFilters().query;
  const load = (signal: AbortSignal) =>
    loadFigures((query) => call<Stats>(statsUrl({ ...filters, ...query }), { signal }), period(), { compares });
  return useSteadyLoad(statsUrl({ ...filters, ...address }), load, round);
}

/** A ranking for the period in the address, such as the top links. */
export function useRanking<T>(urlOf: (period: Query) => string, round: number) {
  const { address, period } = usePeriod();
  const load = (signal: AbortSignal) => {
    const { from, to } = period();
    return call<T>(urlOf({ from, to, tz: timeZone }), { signal });
  };
  return useSteadyLoad(urlOf({}) + searchOf({ ...address, compare: null }), load, round);
}

/** The newest stored clicks that pass the filters, whatever the period. */
export function useStoredClicks({ clicksUrl }: Subject, live: Live) {
  const query = { ...useFilters().query, limit: mostClicksShown };
  const load = async (signal: AbortSignal) => {
    const ask = (from?: string) => call<Page<Click>>(clicksUrl({ ...query, from }), { signal });
    const page = await ask().catch((failure) => {
      if (!hasCode(failure, "NOT_ANSWERABLE")) throw failure;
      return ask(failure.answerableFrom);
    });
    return page.items;
  };
  return useSteadyLoad(clicksUrl(query), load, live.gaps);
}
