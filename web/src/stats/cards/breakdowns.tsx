import { Download } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Stats, Trait } from "../../api/types";
import { capitalised } from "../../text/names";
import { plural } from "../../text/numbers";
import { IconButton } from "../../ui/button";
import { Segments } from "../../ui/fields";
import { Card } from "../../ui/page";
import { traits, valueLabel } from "../traits";
import { canFilterBy } from "../view/filters";
import { useExploring, useNoClicks } from "./exploring";
import { Ranking } from "./ranking";

/** What a row's share is of. */
function totalOf(stats: Stats, trait: Trait) {
  if (trait === "variants") return stats.variants.reduce((sum, { clicks }) => sum + clicks, 0);
  return trait === "bots" ? stats.bot_clicks : stats.clicks;
}

/** A report has room for more, and on paper it cannot be unfolded. */
export const rowsInReport = 10;

export function Breakdown({ stats, trait }: { stats: Stats; trait: Trait }) {
  const filters = useExploring()?.filters;
  const noClicks = useNoClicks();
  const chosen = filters?.valuesOf(trait) ?? [];
  const rows = stats[trait].map(({ value, clicks }) => ({
    key: value,
    label: valueLabel(trait, value),
    amount: clicks,
    filter:
      filters && canFilterBy(trait, value)
        ? { isOn: chosen.includes(value), toggle: () => filters.toggle(trait, value) }
        : undefined,
  }));
  const empty = (stats.clicks > 0 && traits[trait].none) || noClicks;
  const foldedRows = filters ? undefined : rowsInReport;
  return <Ranking key={trait} rows={rows} total={totalOf(stats, trait)} empty={empty} foldedRows={foldedRows} />;
}

const tabName = (trait: Trait) =>
  trait.startsWith("utm_") ? capitalised(traits[trait].one.replace("UTM ", "")) : traits[trait].many;

interface CardProps {
  /** By default, the name of the first breakdown. */
  title?: string;
  stats: Stats;
  tabs: [Trait, ...Trait[]];
  /** Goes beside the list. */
  map?: ComponentChildren;
  note?: ComponentChildren;
}

export function BreakdownCard({ stats, tabs, title = traits[tabs[0]].many, map, note }: CardProps) {
  const exploring = useExploring();
  const [chosen, setChosen] = useState<Trait>();
  // Until the reader chooses, the card shows a breakdown that has something.
  const trait = chosen ?? tabs.find((tab) => stats[tab].length > 0) ?? tabs[0];
  const tools = (
    <div class="breakdown-tools">
      {tabs.length > 1 && (
        <Segments
          label={title}
          choices={tabs.map((tab) => [tab, tabName(tab)])}
          value={trait}
          onChoose={(choice) => setChosen(choice as Trait)}
        />
      )}
      {exploring && (
        <IconButton
          icon={Download}
          label={`Download: ${traits[trait].many}`}
          onClick={() => exploring.download(trait)}
        />
      )}
    </div>
  );
  return (
    <Card title={title} actions={tools}>
      <div class={map ? "map-and-list" : undefined}>
        {map}
        <Breakdown stats={stats} trait={trait} />
      </div>
      {note && <p class="card-note">{note}</p>}
    </Card>
  );
}

export const campaignTraits: CardProps["tabs"] = [
  "utm_campaigns",
  "utm_sources",
  "utm_mediums",
  "utm_terms",
  "utm_contents",
];

export const missingCampaigns = ({ clicks_without_campaigns: missing }: Stats) =>
  missing > 0 &&
  `This leaves out the period's ${plural(missing, "click")} whose UTM values were never recorded, from an import or an earlier version of Linnet.`;

export function CampaignsCard({ stats }: { stats: Stats }) {
  return <BreakdownCard title="Campaigns" stats={stats} tabs={campaignTraits} note={missingCampaigns(stats)} />;
}

export function TrafficCard({ stats }: { stats: Stats }) {
  return <BreakdownCard title="Traffic" stats={stats} tabs={["referrers", "sources"]} />;
}

export function VisitorsCard({ stats }: { stats: Stats }) {
  return <BreakdownCard title="Visitors" stats={stats} tabs={["devices", "browsers", "systems"]} />;
}
