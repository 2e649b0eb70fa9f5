// A report has no tabs, which would hide their contents on paper. Each breakdown that has clicks gets a card.

import type { SharedStats, Trait } from "../api/types";
import { BreakdownCard, campaignTraits, missingCampaigns, rowsInReport } from "../stats/cards/breakdowns";
import { CityCredit } from "../stats/cards/city-credit";
import { CityMap, CountriesCard } from "../stats/cards/places";
import { Ranking } from "../stats/cards/ranking";
import { Summary } from "../stats/cards/summary";
import { otherValues, traits, unknown } from "../stats/traits";
import { shortName } from "../text/urls";
import { Card } from "../ui/page";

function TopLinks({ stats: { links = [], clicks } }: { stats: SharedStats }) {
  if (links.length === 0) return null;
  const rows = links.map((link) => ({
    key: link.short_url,
    label: (
      <span class="report-link">
        <span>{shortName(link)}</span> {link.title && <span class="soft">{link.title}</span>}
      </span>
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

/** The server adds their values of under 10 visitors into one row. */
const hidingRare: Trait[] = ["cities", "regions", "utm_terms", "utm_contents"];

const hasRareValues = (stats: SharedStats, trait: Trait) =>
  hidingRare.includes(trait) && stats[trait].some(({ value }) => value === otherValues);

function hasCard(stats: SharedStats, trait: Trait) {
  const unnamed = isPlace(trait) ? [otherValues, unknown] : [otherValues];
  return stats[trait].some(({ value }) => !hidingRare.includes(trait) || !unnamed.includes(value));
}

/** Says why the breakdowns that would name nothing have no cards. */
export function LeftOut({ stats }: { stats: SharedStats }) {
  const names = hidingRare
    .filter((trait) => hasRareValues(stats, trait) && !hasCard(stats, trait))
    .map((trait) => (isPlace(trait) ? trait : traits[trait].many));
  if (names.length === 0) return null;
  return <p class="hint left-out">Not shown, since none had 10 visitors in this period: {names.join(", ")}.</p>;
}

function noteOn(stats: SharedStats, trait: Trait) {
  const notes = [
    hasRareValues(stats, trait) && `Those with under 10 visitors are in ${otherValues}.`,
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
  const hasRows = (trait: Trait) => hasCard(stats, trait);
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
