import { CircleAlert, History } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { hasCode } from "../api/client";
import type { Stats } from "../api/types";
import type { SteadyLoad } from "../api/use-steady-load";
import { pushQuery } from "../shell/router";
import { localDate, moment } from "../text/dates";
import { Button } from "../ui/button";
import { Empty, Loaded } from "../ui/states";
import { ExploringContext } from "./cards/exploring";
import { downloadBreakdown } from "./downloads";
import type { Figures } from "./load-figures";
import { Notices } from "./notices";
import type { Subject } from "./subject";
import { useFilters } from "./view/filters";
import { firstDay, usePeriod } from "./view/period";

function NotAnswerable({ from }: { from: string }) {
  const { to } = usePeriod().period();
  const today = localDate(new Date());
  // The instant may lie after the period, which then runs on to today.
  const lastDay = [to, today].find((day) => day && day >= firstDay(from)) ?? firstDay(from);
  const show = (
    <Button look="primary" onClick={() => pushQuery({ range: null, from, to: lastDay })}>
      Show from {moment(from)}
    </Button>
  );
  return (
    <div class="card" role="status">
      <Empty icon={History} title="These filters do not reach back that far" action={show}>
        Some clicks in this period are not kept in enough detail for them, so any figure would be a guess. Start later,
        or remove a filter.
      </Empty>
    </div>
  );
}

/** The server refuses what the address asks for, so asking again cannot help. */
function Refused({ subject, error }: { subject: Subject; error: Error }) {
  const { query, isFiltered } = useFilters();
  const hasFilters = isFiltered || subject.narrowedBy.length > 0;
  const culprits = hasFilters ? [...Object.keys(query), ...subject.narrowedBy] : ["range", "from", "to", "compare"];
  const clear = (
    <Button look="primary" onClick={() => pushQuery(Object.fromEntries(culprits.map((name) => [name, null])))}>
      {hasFilters ? "Clear the filters" : "Show the last 30 days"}
    </Button>
  );
  return (
    <div class="card" role="alert">
      <Empty icon={CircleAlert} title="This view cannot be shown" action={clear}>
        {error.message}
      </Empty>
    </div>
  );
}

interface FrameProps {
  subject: Subject;
  load: SteadyLoad<Figures>;
  lifetime?: number | null;
  children(stats: Stats): ComponentChildren;
}

/** Holds the cards of a page whose rows can be filtered by and downloaded, or says why there are none. */
export function FiguresFrame({ subject, load, lifetime, children }: FrameProps) {
  const filters = useFilters();
  const { error, outdatedSince } = load;
  if (hasCode(error, "NOT_ANSWERABLE") && error.answerableFrom) return <NotAnswerable from={error.answerableFrom} />;
  // A domain that is not the workspace's is not found.
  const isRefused = hasCode(error, "INVALID_REQUEST") || (hasCode(error, "NOT_FOUND") && subject.narrowedBy.length > 0);
  if (isRefused) return <Refused subject={subject} error={error} />;
  return (
    <Loaded load={load}>
      {(figures) => (
        <ExploringContext.Provider
          value={{
            filters,
            download: (trait) => downloadBreakdown({ subject, stats: figures.stats, filters: filters.query }, trait),
          }}
        >
          <div class="cards stats-cards">
            <Notices
              figures={figures}
              outdatedSince={outdatedSince}
              isFiltered={filters.isFiltered}
              lifetime={lifetime}
            />
            {children(figures.stats)}
          </div>
        </ExploringContext.Provider>
      )}
    </Loaded>
  );
}
