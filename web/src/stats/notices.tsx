// What a reader must know to take the figures rightly.

import { Info } from "lucide-preact";
import type { Stats } from "../api/types";
import { moment, utcDay } from "../text/dates";
import { count, plural } from "../text/numbers";
import type { Figures } from "./load-figures";
import { utcDaysEnd } from "./utc-days";

const isBefore = (time: string, other: string) => Date.parse(time) < Date.parse(other);

function utcDaysNotice(stats: Stats) {
  const totals = [stats, stats.previous].find((each) => each?.resolution === "day");
  if (!totals) return false;
  const isExplained = utcDaysEnd(totals, stats) === stats.kept_from.hour;
  const which = isExplained ? `Clicks before ${utcDay(stats.kept_from.hour)}` : "Some of these clicks";
  return `${which} are kept only by the UTC day, so their days do not start at your midnight.`;
}

function goneNotice({ from, previous, kept_from }: Stats) {
  if (!isBefore(previous?.from ?? from, kept_from.day)) return false;
  const where = isBefore(from, kept_from.day) ? "these figures" : "the period before";
  return `Clicks before ${utcDay(kept_from.day)} are no longer kept by date. Any that there were are missing from ${where}.`;
}

function inexactNotice({ sampled_clicks, shed_clicks }: Stats) {
  const causes = [
    sampled_clicks > 0 && `${plural(sampled_clicks, "click")} on a very busy link got merged or sampled`,
    shed_clicks > 0 && `${plural(shed_clicks, "click")} got counted without detail while the server was overloaded`,
  ].filter(Boolean);
  return causes.length > 0 && `These filtered figures may not be exact. In this period, ${causes.join(", and ")}.`;
}

interface NoticesProps {
  figures: Figures;
  outdatedSince: Date | undefined;
  isFiltered?: boolean;
  /** A link's clicks of all time. */
  lifetime?: number | null;
}

export function Notices({ figures: { stats, lacksComparison }, outdatedSince, isFiltered, lifetime }: NoticesProps) {
  const notices = [
    outdatedSince &&
      `The server does not answer. These figures are from ${moment(outdatedSince.toISOString())}, and will catch up by themselves.`,
    lacksComparison && "There is no comparison: the period before is not kept in enough detail for these filters.",
    isFiltered && inexactNotice(stats),
    utcDaysNotice(stats),
    goneNotice(stats),
    !isFiltered &&
      stats.clicks === 0 &&
      lifetime &&
      `This link's total is ${count(lifetime)}, but no click is dated in this period. A total that came with an import has no dates.`,
  ].filter((notice) => typeof notice === "string");
  if (notices.length === 0) return null;
  return (
    <div class="notices full" role="status">
      {notices.map((notice) => (
        <p key={notice}>
          <Info />
          {notice}
        </p>
      ))}
    </div>
  );
}
