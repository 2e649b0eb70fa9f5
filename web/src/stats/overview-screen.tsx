import { useTags } from "../compose/tags-field";
import { ScopeFilters } from "../list/filters";
import { ShareButton } from "../share/share-dialog";
import { pushQuery, usePlace } from "../shell/router";
import { useSession } from "../shell/session";
import { Page } from "../ui/page";
import { BreakdownCard, CampaignsCard, TrafficCard, VisitorsCard } from "./cards/breakdowns";
import { LiveCard } from "./cards/live-card";
import { MissedCodes } from "./cards/missed-codes";
import { CountriesCard, PlacesCard } from "./cards/places";
import { Summary } from "./cards/summary";
import { TopLinks } from "./cards/top-links";
import { CsvMenu } from "./downloads";
import { FiguresFrame } from "./figures-frame";
import { linksIn } from "./subject";
import { useFigures } from "./use-figures";
import { useLive } from "./use-live";
import { FilterChips } from "./view/filter-chips";
import { FilterButton } from "./view/filter-dialog";
import { useFilters } from "./view/filters";
import { CompareButton, PeriodPicker } from "./view/period-picker";

export function OverviewScreen() {
  const { can, domains } = useSession();
  const { tag, domain } = usePlace().query;
  const filters = useFilters();
  const subject = linksIn({ tag, domain });
  const live = useLive(subject.liveUrl(filters.query));
  const figures = useFigures(subject, live.round);
  // Every workspace shares the default domain, so only admins see what was missed there.
  const missedOn = domains
    .filter(({ host, is_default }) => (can.administer || !is_default) && (!domain || host === domain))
    .map(({ host }) => host)
    .reverse();
  // A missed code has no tag, and nothing is known of its visitors.
  const showsMissed = missedOn.length > 0 && !tag && !filters.isFiltered;
  const actions = (
    <>
      <CsvMenu subject={subject} stats={figures.stale ? undefined : figures.data?.stats} />
      <ShareButton scope={{ tag, domain }} />
    </>
  );
  return (
    <Page title="Overview" actions={actions}>
      <div class="stats-toolbar">
        <PeriodPicker />
        <div class="stats-tools">
          <CompareButton />
          <FilterButton subject={subject} />
          <ScopeFilters tags={useTags().names} change={pushQuery} />
        </div>
      </div>
      <FilterChips withTag />
      <FiguresFrame subject={subject} load={figures}>
        {(stats) => (
          <>
            <Summary stats={stats} />
            <TopLinks urlOf={subject.topUrl} round={live.round} />
            <LiveCard subject={subject} live={live} named />
            <CampaignsCard stats={stats} />
            <BreakdownCard stats={stats} tabs={["tags"]} />
            <CountriesCard stats={stats} />
            <PlacesCard stats={stats} />
            <TrafficCard stats={stats} />
            <VisitorsCard stats={stats} />
            <BreakdownCard stats={stats} tabs={["bots"]} />
            {stats.variants.length > 0 && <BreakdownCard stats={stats} tabs={["variants"]} />}
            {showsMissed && <MissedCodes hosts={missedOn} stats={stats} live={live} />}
          </>
        )}
      </FiguresFrame>
    </Page>
  );
}
