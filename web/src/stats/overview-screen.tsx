import { Tag } from "lucide-preact";
import type { Stats } from "../api/types";
import { useTags } from "../compose/tags-field";
import { ScopeFilters } from "../list/filters";
import { ShareButton } from "../share/share-dialog";
import { pushQuery, usePlace } from "../shell/router";
import { useSession } from "../shell/session";
import { Button } from "../ui/button";
import { Page } from "../ui/page";
import { Empty } from "../ui/states";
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

function NoSuchTag({ tag }: { tag: string }) {
  const showAll = (
    <Button look="primary" onClick={() => pushQuery({ tag: null })}>
      Show all tags
    </Button>
  );
  return (
    <div class="card full" role="status">
      <Empty icon={Tag} title={`No link has the tag “${tag}”`} action={showAll}>
        It may be misspelt, or it may have been renamed or removed.
      </Empty>
    </div>
  );
}

export function OverviewScreen() {
  const { can, domains, workspace } = useSession();
  const { tag, domain } = usePlace().query;
  const filters = useFilters();
  const subject = linksIn(workspace?.name ?? "", { tag, domain });
  const tags = useTags();
  const live = useLive(subject.liveUrl(filters.query));
  const figures = useFigures(subject, live.round);
  // Every workspace shares the default domain, so only admins see what was missed there.
  const missedOn = domains
    .filter(({ host, is_default }) => (can.administer || !is_default) && (!domain || host === domain))
    .map(({ host }) => host)
    .reverse();
  // A missed code has no tag, and nothing is known of its visitors.
  const showsMissed = missedOn.length > 0 && !tag && !filters.isFiltered;
  const isUnlisted = tags.areKnown && !tags.names.some((name) => name.toLowerCase() === tag?.toLowerCase());
  // Clicks are shown whatever the list says, since it may be older than they are.
  const isUnused = (stats: Stats) => isUnlisted && stats.clicks + stats.bot_clicks === 0;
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
          <ScopeFilters tags={tags.names} change={pushQuery} />
        </div>
      </div>
      <FilterChips withTag />
      <FiguresFrame subject={subject} load={figures}>
        {(stats) =>
          tag && isUnused(stats) ? (
            <NoSuchTag tag={tag} />
          ) : (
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
          )
        }
      </FiguresFrame>
    </Page>
  );
}
