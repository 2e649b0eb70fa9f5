import type { Stats } from "../../api/types";
import { Copyable } from "../../ui/copy";
import { lazy } from "../../ui/lazy";
import { Card } from "../../ui/page";
import { unknown } from "../traits";
import { BreakdownCard } from "./breakdowns";
import { CityCredit } from "./city-credit";

const maps = () => import("../map/maps");
const WorldMap = lazy(async () => (await maps()).WorldMap, <div class="map" />);
export const CityMap = lazy(async () => (await maps()).CityMap, <div class="map" />);

export function CountriesCard({ stats }: { stats: Stats }) {
  return (
    <div class="full">
      <BreakdownCard stats={stats} tabs={["countries"]} map={<WorldMap countries={stats.countries} />} />
    </div>
  );
}

const hasPlaces = ({ regions, cities }: Stats) => [...regions, ...cities].some(({ value }) => value !== unknown);

const addDatabase =
  'curl -fsSL "https://download.db-ip.com/free/dbip-city-lite-$(date +%Y-%m).mmdb.gz" | gunzip > DATA/cities.mmdb';

function HowToAddCities() {
  return (
    <div class="stack no-cities">
      <p class="soft">
        This server has no database of cities. To add DB-IP's free one, run this on the server, with its data directory
        in place of DATA. It needs no account and no restart. Clicks from then on get a region and a city.
      </p>
      <Copyable label="command" text={addDatabase} />
    </div>
  );
}

export function PlacesCard({ stats }: { stats: Stats }) {
  const title = "Regions and cities";
  const note = (
    <>
      {!stats.has_city_database && "This server has no database of cities now, so new clicks get none. "}
      <CityCredit />
    </>
  );
  return (
    <div class="full">
      {stats.has_city_database || hasPlaces(stats) ? (
        <BreakdownCard
          title={title}
          stats={stats}
          tabs={["cities", "regions"]}
          map={<CityMap cities={stats.cities} />}
          note={note}
        />
      ) : (
        <Card title={title}>
          <HowToAddCities />
        </Card>
      )}
    </div>
  );
}
