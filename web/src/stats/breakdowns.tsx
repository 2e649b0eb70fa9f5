import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Stats, Trait } from "../api/types";
import { capitalised, countryName, isCountry, referrerName } from "../text/names";
import { abridged, bare } from "../text/urls";
import { Segments } from "../ui/fields";
import { lazy } from "../ui/lazy";
import { Card } from "../ui/page";
import { Ranking } from "./ranking";

const WorldMap = lazy(() => import("./world-map").then((module) => module.WorldMap), <div class="map" />);

export function CountryCode({ code }: { code: string }) {
  return (
    <span class="country-code" aria-hidden="true">
      {isCountry(code) ? code : "?"}
    </span>
  );
}

const labels: Partial<Record<Trait, (value: string) => ComponentChildren>> = {
  countries: (code) => [<CountryCode key="code" code={code} />, countryName(code)],
  referrers: referrerName,
  devices: (device) => (device === "tv" ? "TV" : capitalised(device)),
  sources: (source) => (source === "qr" ? "QR code" : source),
  variants: (url) => abridged(bare(url)),
};

function Breakdown({ stats, trait }: { stats: Stats; trait: Trait }) {
  const rows = stats[trait].map(({ value, clicks }) => ({
    key: value,
    label: labels[trait]?.(value) ?? value,
    amount: clicks,
  }));
  const empty =
    trait === "sources" ? "No click came from a QR code or with a utm_source." : "No clicks in this period.";
  const total = trait === "variants" ? rows.reduce((sum, { amount }) => sum + amount, 0) : stats.clicks;
  return <Ranking key={trait} rows={rows} total={total} empty={empty} />;
}

export function BreakdownCard({ title, stats, traits }: { title: string; stats: Stats; traits: [Trait, ...Trait[]] }) {
  const [trait, setTrait] = useState(traits[0]);
  const tabs = traits.length > 1 && (
    <Segments
      label={title}
      choices={traits.map((each) => [each, capitalised(each)])}
      value={trait}
      onChoose={(choice) => setTrait(choice as Trait)}
    />
  );
  return (
    <Card title={title} actions={tabs}>
      <Breakdown stats={stats} trait={trait} />
    </Card>
  );
}

export function Breakdowns({ stats }: { stats: Stats }) {
  return (
    <>
      <div class="full">
        <Card title="Countries">
          <div class="countries">
            <WorldMap countries={stats.countries} />
            <Breakdown stats={stats} trait="countries" />
          </div>
        </Card>
      </div>
      <BreakdownCard title="Traffic" stats={stats} traits={["referrers", "sources"]} />
      <BreakdownCard title="Visitors" stats={stats} traits={["devices", "browsers", "systems"]} />
    </>
  );
}
