import { hasCode, type Query } from "../api/client";
import type { Interval, Stats } from "../api/types";
import { timeZone } from "../text/dates";
import type { Period } from "./view/period";

export interface Figures<Answer extends Stats = Stats> {
  stats: Answer;
  /** A comparison was asked for, but the period before is no longer kept in enough detail for the filters. */
  lacksComparison: boolean;
}

const coarser: Partial<Record<Interval, Interval>> = { minute: "hour", hour: "day" };

/**
 * Settles for what the stored clicks can give: a coarser series if the period's minutes or hours are no longer kept,
 * and no comparison if only that cannot be answered.
 */
export async function loadFigures<Answer extends Stats>(
  ask: (query: Query) => Promise<Answer>,
  period: Period,
  { compares }: { compares: boolean },
): Promise<Figures<Answer>> {
  try {
    return { stats: await ask({ ...period, tz: timeZone, compare: compares && "previous" }), lacksComparison: false };
  } catch (failure) {
    const interval = coarser[period.interval];
    if (interval && hasCode(failure, "INVALID_REQUEST")) return loadFigures(ask, { ...period, interval }, { compares });
    if (!compares || !hasCode(failure, "NOT_ANSWERABLE")) throw failure;
    return { ...(await loadFigures(ask, period, { compares: false })), lacksComparison: true };
  }
}
