// What each breakdown and its values are called, and which filter its rows set.

import type { ComponentChildren } from "preact";
import type { Trait } from "../api/types";
import { capitalised, countryName, isCountry, referrerName } from "../text/names";
import { abridged, bare } from "../text/urls";

/** The row that sums the values which are not listed. No filter can ask for it. */
export const otherValues = "(other)";
export const unknown = "unknown";

interface TraitWords {
  /** Such as "Country". */
  one: string;
  /** Such as "Countries". */
  many: string;
  /** The parameter that a click on a row sets, in the address and in calls. */
  parameter?: string;
  nameOf?(value: string): string;
  /** What an empty list means, in a period that has clicks. */
  none?: string;
}

const knownOr = (nameOf: (value: string) => string) => (value: string) =>
  value === unknown ? "Unknown" : nameOf(value);
const plain = knownOr((value) => value);

const utm = (name: string): TraitWords => ({
  one: `UTM ${name}`,
  many: `UTM ${name}s`,
  parameter: `utm_${name}`,
  none: `No click is known to have been sent on with a utm_${name}.`,
});

const botKinds = new Map([
  ["crawler", "Crawlers"],
  ["preview", "Link previews"],
  ["monitor", "Monitors"],
  ["scanner", "Mail and security scanners"],
  [unknown, "Kind not recorded"],
]);

export const traits: Record<Trait, TraitWords> = {
  countries: { one: "Country", many: "Countries", parameter: "country", nameOf: countryName },
  regions: { one: "Region", many: "Regions", parameter: "region", nameOf: plain },
  cities: { one: "City", many: "Cities", parameter: "city", nameOf: plain },
  devices: {
    one: "Device",
    many: "Devices",
    parameter: "device",
    nameOf: (device) => (device === "tv" ? "TV" : capitalised(device)),
  },
  browsers: { one: "Browser", many: "Browsers", parameter: "browser", nameOf: plain },
  systems: { one: "System", many: "Systems", parameter: "system", nameOf: plain },
  referrers: { one: "Referrer", many: "Referrers", parameter: "referrer", nameOf: knownOr(referrerName) },
  sources: {
    one: "Source",
    many: "Sources",
    parameter: "source",
    nameOf: (source) => (source === "qr" ? "QR code" : source),
    none: "No click came from a QR code, or with a utm_source in the short link.",
  },
  variants: {
    one: "Variant",
    many: "Variants",
    parameter: "variant",
    nameOf: (url) => abridged(bare(url)),
    none: "No click went through a split.",
  },
  utm_campaigns: utm("campaign"),
  utm_sources: utm("source"),
  utm_mediums: utm("medium"),
  utm_terms: utm("term"),
  utm_contents: utm("content"),
  tags: { one: "Tag", many: "Tags", parameter: "tag", none: "No link with a tag was clicked." },
  bots: { one: "Bot", many: "Bots", nameOf: (kind) => botKinds.get(kind) ?? kind, none: "No bots among these clicks." },
};

export const valueName = (trait: Trait, value: string) =>
  value === otherValues ? value : (traits[trait].nameOf?.(value) ?? value);

export function CountryCode({ code }: { code: string }) {
  return (
    <span class="country-code" aria-hidden="true">
      {isCountry(code) ? code : "?"}
    </span>
  );
}

/** A region or a city ends in its country's code, as in "Munich, Bavaria, DE". */
export const countryOfPlace = (place: string) => /, ([A-Z]{2})$/.exec(place)?.[1];

function Place({ place }: { place: string }) {
  const country = countryOfPlace(place);
  // A set, since many a city is its own region.
  const [name, ...within] = new Set((country ? place.slice(0, -", XX".length) : plain(place)).split(", "));
  return (
    <>
      <CountryCode code={country ?? ""} />
      {name}
      {within.length > 0 && <span class="soft">, {within.join(", ")}</span>}
      {country && <span class="unseen">, {countryName(country)}</span>}
    </>
  );
}

/** A value as a row shows it. */
export function valueLabel(trait: Trait, value: string): ComponentChildren {
  if (trait === "regions" || trait === "cities") return <Place place={value} />;
  if (trait !== "countries") return valueName(trait, value);
  return [<CountryCode key="code" code={value} />, valueName(trait, value)];
}
