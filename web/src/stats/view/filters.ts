// The filters that the address holds. Each is a parameter that may be repeated, as in the API.

import type { Trait } from "../../api/types";
import { pushQuery, usePlace } from "../../shell/router";
import { toast } from "../../ui/toast";
import { otherValues, traits, unknown } from "../traits";

/** A tag chooses links and not clicks, and bots' kinds have no filter. */
export const filterTraits = (Object.keys(traits) as Trait[]).filter((trait) => trait !== "tags" && trait !== "bots");

export const mostValues = 100;
export const tooManyValues = `A view can have up to ${mostValues} filter values.`;

export const parameterOf = (trait: Trait) => traits[trait].parameter ?? "";

/** The server takes these in any letter case, so a typed address may differ from the rows. */
function asShown(trait: Trait, value: string) {
  const lower = value.toLowerCase();
  if (trait === "countries") return lower === unknown ? lower : value.toUpperCase();
  return trait === "devices" || trait === "referrers" ? lower : value;
}

export const canFilterBy = (trait: Trait, value: string) => parameterOf(trait) !== "" && value !== otherValues;

export function useFilters() {
  const { lists, query: address } = usePlace();
  const valuesOf = (trait: Trait) => {
    const given = trait === "tags" ? [address.tag ?? ""] : (lists[parameterOf(trait)] ?? []);
    return [...new Set(given.filter(Boolean).map((value) => asShown(trait, value)))];
  };
  const size = filterTraits.flatMap(valuesOf).length;
  const toggle = (trait: Trait, value: string) => {
    const values = valuesOf(trait);
    const set = (next: string[]) => pushQuery({ [parameterOf(trait)]: next });
    if (values.includes(value)) set(values.filter((other) => other !== value));
    else if (trait === "tags") set([value]);
    else if (size < mostValues) set([...values, value]);
    else toast(tooManyValues, { failed: true });
  };
  const query = Object.fromEntries(filterTraits.map((trait) => [parameterOf(trait), valuesOf(trait)]));
  return { query, isFiltered: size > 0, valuesOf, toggle };
}

export type Filters = ReturnType<typeof useFilters>;
