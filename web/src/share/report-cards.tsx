// A report has no tabs, which would hide their contents on paper. Each breakdown that has clicks gets a card.

import type { SharedStats, Trait } from "../api/types";
import { BreakdownCard, campaignTraits, missingCampaigns, rowsInReport } from "../stats/cards/breakdowns";
import { CityCredit } from "../stats/cards/city-credit";
import { CityMap, CountriesCard, hasPlaces } from "../stats/cards/places";
import { Ranking } from "../stats/cards/ranking";
import { Summary } from "../stats/cards/summary";
import { otherValues } from "../stats/traits";
import { shortName } from "../text/urls";
import { Card } from "../ui/page";

function TopLinks({ stats: { links = [], clicks } }: { stats: SharedStats }) {
  if (links.length === 0) return null;
  const rows = links.map((link) => ({
    key: link.short_url,
    label: (
      <>
        {shortName(link)} {link.title && <span class="soft">{link.title}</span>}
      </>
    ),
    amount: link.clicks,
  }));
  const isPartial = links.reduce((sum, link) => sum + link.clicks, 0) < clicks;
  return (
    <div class="full">
      <Card title="Top links">
        <Ranking rows={rows} total={clicks} empty="No clicks in this period." foldedRows={rowsInReport} />
        {isPartial && <p class="card-note">The totals also count links that are not listed here.</p>}
      </Card>
    </div>
  );
}

const listed: Trait[] = [
  "regions",
  ...campaignTraits,
  "referrers",
  "sources",
  "devices",
  "browsers",
  "systems",
  "tags",
  "variants",
  "bots",
];

const isPlace = (trait: Trait) => trait === "regions" || trait === "cities";

function noteOn(stats: SharedStats, trait: Trait) {
  const hidesRare = isPlace(trait) || trait === "utm_terms" || trait === "utm_contents";
  const notes = [
    hidesRare &&
      stats[trait].some(({ value }) => value === otherValues) &&
      `Those with under 10 visitors are in ${otherValues}.`,
    campaignTraits.includes(trait) && missingCampaigns(stats),
  ];
  const text = notes.filter(Boolean).join(" ");
  if (!isPlace(trait)) return text;
  return (
    <>
      {text} <CityCredit />
    </>
  );
}

export function ReportCards({ stats }: { stats: SharedStats }) {
  const hasRows = (trait: Trait) => (isPlace(trait) ? hasPlaces(stats) : stats[trait].length > 0);
  return (
    <>
      <Summary stats={stats} />
      <TopLinks stats={stats} />
      {hasRows("countries") && <CountriesCard stats={stats} />}
      {hasRows("cities") && (
        <div class="full">
          <BreakdownCard
            stats={stats}
            tabs={["cities"]}
            map={<CityMap cities={stats.cities} />}
            note={noteOn(stats, "cities")}
          />
        </div>
      )}
      {listed.filter(hasRows).map((trait) => (
        <BreakdownCard key={trait} stats={stats} tabs={[trait]} note={noteOn(stats, trait)} />
      ))}
    </>
  );
}
