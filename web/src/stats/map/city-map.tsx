import world from "generated:world-map";
import { useState } from "preact/hooks";
import type { City } from "../../api/types";
import { useLoad } from "../../api/use-load";
import { plural } from "../../text/numbers";
import { useExploring } from "../cards/exploring";
import { countryOfPlace } from "../traits";
import { onWorldMap, type Position } from "./atlas";
import { areClose, closeUp, closeUpSize } from "./close-up";
import { useChoosing } from "./use-choosing";

const mostDots = 300;

const hasPosition = (city: City): city is City & Position => city.latitude != null && city.longitude != null;

const wholeWorld = {
  width: world.width,
  height: world.height,
  outlines: Object.entries(world.countries),
  transform: undefined,
  pointOf: (place: Position) => onWorldMap(world, place),
};

/** The finer outlines are fetched only once a view needs them. Until they come, the world is shown. */
function useView(chosen: string[], dots: (City & Position)[]) {
  const isClose = chosen.length > 0 || areClose(dots);
  const load = useLoad(isClose ? "atlas" : null, async () => (await import("generated:close-map")).default);
  const countries = chosen.length > 0 ? chosen : dots.map(({ value }) => countryOfPlace(value) ?? "");
  const view = isClose && load.data && closeUp(load.data, [...new Set(countries)], dots);
  if (!view || !load.data) return { ...wholeWorld, isAwaited: load.busy };
  const outlines = Object.entries(load.data.countries).map(([code, { outline }]) => [code, outline] as const);
  return { ...closeUpSize, outlines, ...view, isAwaited: false };
}

export function CityMap({ cities }: { cities: City[] }) {
  const [pointed, setPointed] = useState<string | null>(null);
  const choosing = useChoosing("cities");
  const chosen = useExploring()?.filters.valuesOf("countries") ?? [];
  const dots = cities.filter(hasPosition).slice(0, mostDots);
  const { width, height, outlines, transform, pointOf, isAwaited } = useView(chosen, dots);
  const most = Math.max(...dots.map(({ clicks }) => clicks));
  const radiusOf = ({ clicks }: City) => (transform ? 1.4 : 1) * (3 + 10 * Math.sqrt(clicks / most));
  const pointedCity = dots.find(({ value }) => value === pointed);
  return (
    <figure class={transform ? "map close" : "map"} aria-busy={isAwaited}>
      <svg viewBox={`0 0 ${width} ${height}`} role="img" aria-label="A map of the clicks in the list of cities">
        <g transform={transform}>
          {outlines.map(([code, outline]) => (
            <path key={code} d={outline} style={{ "--strength": chosen.includes(code) ? "14%" : "0%" }} />
          ))}
        </g>
        {dots.map((city) => (
          <circle
            key={city.value}
            cx={pointOf(city)[0]}
            cy={pointOf(city)[1]}
            r={radiusOf(city)}
            data-city={city.value}
            onPointerEnter={() => setPointed(city.value)}
            onPointerLeave={() => setPointed(null)}
            {...choosing(city.value)}
          />
        ))}
      </svg>
      {pointedCity && (
        <figcaption class="tooltip">
          <strong>{pointedCity.value}</strong>
          {plural(pointedCity.clicks, "click")}
        </figcaption>
      )}
    </figure>
  );
}
