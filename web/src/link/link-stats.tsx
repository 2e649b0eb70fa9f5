import { useEffect, useRef } from "preact/hooks";
import { call, linkUrl } from "../api/client";
import type { AuditEntry, Link } from "../api/types";
import { usePages } from "../api/use-pages";
import { useSteadyLoad } from "../api/use-steady-load";
import { AuditRow } from "../settings/audit-row";
import { ShareButton } from "../share/share-dialog";
import { BreakdownCard, CampaignsCard, TrafficCard, VisitorsCard } from "../stats/cards/breakdowns";
import { LiveCard } from "../stats/cards/live-card";
import { CountriesCard, PlacesCard } from "../stats/cards/places";
import { Summary } from "../stats/cards/summary";
import { CsvMenu } from "../stats/downloads";
import { FiguresFrame } from "../stats/figures-frame";
import { oneLink } from "../stats/subject";
import { useFigures } from "../stats/use-figures";
import { useLive } from "../stats/use-live";
import { FilterChips } from "../stats/view/filter-chips";
import { FilterButton } from "../stats/view/filter-dialog";
import { useFilters } from "../stats/view/filters";
import { CompareButton, PeriodPicker } from "../stats/view/period-picker";
import { Card } from "../ui/page";
import { Paged } from "../ui/paged";
import { RulesCard } from "./rules-card";

/** The link's clicks of all time, which keep up with the other figures. */
function useLifetimeClicks(link: Link, round: number) {
  const url = linkUrl(link);
  const load = async (signal: AbortSignal) => (round === 0 ? link : call<Link>(url, { signal }));
  return (useSteadyLoad(url, load, round).data ?? link).clicks;
}

export function LinkStats({ link }: { link: Link }) {
  const subject = oneLink(link);
  const live = useLive(subject.liveUrl(useFilters().query));
  const figures = useFigures(subject, live.round);
  const lifetime = useLifetimeClicks(link, live.round);
  const history = usePages<AuditEntry>(linkUrl(link, "/history", { limit: 5 }));
  const first = useRef(link);
  useEffect(() => {
    if (link === first.current) return;
    live.startOver();
    history.reload();
  }, [link]);

  return (
    <>
      <div class="stats-toolbar">
        <PeriodPicker />
        <div class="stats-tools">
          <CompareButton />
          <FilterButton subject={subject} />
          <CsvMenu subject={subject} stats={figures.stale ? undefined : figures.data?.stats} />
          <ShareButton link={link} />
        </div>
      </div>
      <FilterChips />
      <FiguresFrame subject={subject} load={figures} lifetime={lifetime}>
        {(stats) => (
          <>
            <Summary stats={stats} lifetime={lifetime} />
            {(link.split.length > 0 || stats.variants.length > 0) && (
              <div class="full">
                <BreakdownCard stats={stats} tabs={["variants"]} />
              </div>
            )}
            {link.rules.length > 0 && (
              <div class="full">
                <RulesCard rules={link.rules} />
              </div>
            )}
            <CampaignsCard stats={stats} />
            <TrafficCard stats={stats} />
            <CountriesCard stats={stats} />
            <PlacesCard stats={stats} />
            <VisitorsCard stats={stats} />
            <BreakdownCard stats={stats} tabs={["bots"]} />
            <LiveCard subject={subject} live={live} />
            <Card title="History">
              <Paged pages={history} empty={<p class="nothing">No changes are recorded.</p>}>
                {(entry) => <AuditRow key={entry.id} entry={{ ...entry, link: null }} />}
              </Paged>
            </Card>
          </>
        )}
      </FiguresFrame>
    </>
  );
}
