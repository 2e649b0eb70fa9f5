import world from "generated:world-map";
import { useState } from "preact/hooks";
import type { Share } from "../api/types";
import { countryName } from "../text/names";
import { plural } from "../text/numbers";

export function WorldMap({ countries }: { countries: Share[] }) {
  const [pointed, setPointed] = useState<string | null>(null);
  const clicks = new Map(
    countries.filter(({ value }) => value in world.countries).map(({ value, clicks }) => [value, clicks]),
  );
  const most = Math.max(...clicks.values());
  // By the square root, or one large country would leave all the others blank.
  const strength = (code: string) => (clicks.has(code) ? 14 + 86 * Math.sqrt((clicks.get(code) ?? 0) / most) : 0);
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
            style={{ "--strength": `${strength(code)}%` }}
            onPointerEnter={() => setPointed(code)}
            onPointerLeave={() => setPointed(null)}
          />
        ))}
      </svg>
      {pointed && (
        <figcaption class="tooltip">
          <strong>{countryName(pointed)}</strong>
          {plural(clicks.get(pointed) ?? 0, "click")}
        </figcaption>
      )}
    </figure>
  );
}
