import world from "generated:world-map";
import { useState } from "preact/hooks";
import type { BreakdownItem } from "../../api/types";
import { countryName } from "../../text/names";
import { plural } from "../../text/numbers";
import { useExploring } from "../cards/exploring";
import { useChoosing } from "./use-choosing";

export function WorldMap({ countries }: { countries: BreakdownItem[] }) {
  const [pointed, setPointed] = useState<string | null>(null);
  const choosing = useChoosing("countries");
  const chosen = useExploring()?.filters.valuesOf("countries") ?? [];
  const clicks = new Map(
    countries.filter(({ value }) => value in world.countries).map(({ value, clicks }) => [value, clicks]),
  );
  const most = Math.max(...clicks.values());
  // By the square root, or one large country would leave all the others blank.
  const strength = (code: string) => (clicks.has(code) ? 14 + 86 * Math.sqrt((clicks.get(code) ?? 0) / most) : 0);
  const isLeftOut = (code: string) => chosen.length > 0 && !chosen.includes(code);
  return (
    <figure class="map">
      <svg
        viewBox={`0 0 ${world.width} ${world.height}`}
        role="img"
        aria-label="A world map of the clicks in the list of countries"
      >
        {Object.entries(world.countries).map(([code, outline]) => (
          <path
            key={code}
            d={outline}
            data-country={code}
            style={{ "--strength": `${strength(code)}%` }}
            onPointerEnter={() => setPointed(code)}
            onPointerLeave={() => setPointed(null)}
            {...choosing(code)}
          />
        ))}
      </svg>
      {pointed && (
        <figcaption class="tooltip">
          <strong>{countryName(pointed)}</strong>
          {isLeftOut(pointed) ? "Click to add it to the filter" : plural(clicks.get(pointed) ?? 0, "click")}
        </figcaption>
      )}
    </figure>
  );
}
