// A link's fields and their values in the words of the form, for wherever a change is shown.

import type { Conditions, Link, Status } from "../api/types";
import { moment } from "../text/dates";
import { capitalised, countryName } from "../text/names";
import { count, share } from "../text/numbers";
import { abridged } from "../text/urls";
import { statusNames } from "../ui/badge";

const labels: Record<string, string> = {
  aliases: "More names",
  expired_url: "After it expires",
  expires_at: "Expiry",
  external_id: "External ID",
  forward_path: "Longer path",
  forward_query: "Visitor's query",
  has_password: "Password",
  long_url: "Destination",
  max_clicks: "Click limit",
  split: "A/B split",
  starts_at: "Start",
};

export const fieldLabel = (name: string) => labels[name] ?? capitalised(name.replaceAll("_", " "));

/** Follows good news about a link that still does not redirect, which the user must hear. */
export const statusCaveat = ({ status }: Link) =>
  status === "active" ? "" : ` It is ${statusNames[status].toLowerCase()}.`;

export const redirectNames: Record<Link["redirect_type"], string> = {
  301: "301 · Permanent",
  302: "302 · Temporary",
  307: "307 · Temporary, same method",
  308: "308 · Permanent, same method",
};

export function conditionsInWords({ countries, devices, systems, languages, from, until }: Conditions) {
  const anyOf = (lead: string, items?: string[]) => items?.length && `${lead} ${items.join(" or ")}`;
  const parts = [
    anyOf(
      "in",
      countries?.map((code) => countryName(code.toUpperCase())),
    ),
    anyOf("on", devices),
    anyOf("with", systems),
    anyOf("who prefer", languages),
    from && `from ${moment(from)}`,
    until && `until ${moment(until)}`,
  ];
  return `Visitors ${parts.filter(Boolean).join(", ")}`;
}

const rulesInWords = (rules: Link["rules"]) =>
  rules.map((rule) => `${conditionsInWords(rule.if)} go to ${abridged(rule.long_url)}`).join("; ");

function splitInWords(split: Link["split"]) {
  const total = split.reduce((sum, { weight }) => sum + weight, 0);
  return split.map(({ long_url, weight }) => `${share(weight, total)} to ${abridged(long_url)}`).join(", ");
}

export const isNothing = (value: unknown) =>
  value == null || value === "" || (typeof value === "object" && Object.keys(value).length === 0);

/** Any JSON value, without its punctuation. Times are the viewer's. */
export function valueInWords(value: unknown): string {
  if (isNothing(value)) return "none";
  if (Array.isArray(value)) return value.map(valueInWords).join(", ");
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "object") {
    return Object.entries(value as object)
      .map(([name, member]) => `${name}: ${valueInWords(member)}`)
      .join("; ");
  }
  const text = String(value);
  return /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(text) && Date.parse(text) ? moment(text) : abridged(text);
}

/** `value` is the field's, as the API gives it. */
export function fieldInWords(name: string, value: unknown) {
  if (isNothing(value)) return "none";
  switch (name) {
    case "status":
      return statusNames[value as Status] ?? valueInWords(value);
    case "redirect_type":
      return redirectNames[value as Link["redirect_type"]];
    case "max_clicks":
      return count(value as number);
    case "rules":
      return rulesInWords(value as Link["rules"]);
    case "split":
      return splitInWords(value as Link["split"]);
    case "forward_path":
    case "forward_query":
      return value ? "passed on" : "not passed on";
    case "password":
    case "has_password":
      return value ? "set" : "none";
    default:
      return valueInWords(value);
  }
}
