// Carries an edit over to a newer version of its link. What only one side changed is kept. Tags and names are merged
// one by one. A field that both changed, to different values, is a conflict, which the user must settle.

import type { Body, Conditions, Link } from "../api/types";
import { withScheme } from "../text/urls";
import { changedFields, type Draft, draftOf, type LinkFields } from "./draft";

/** The fields that can conflict, with the parts of a draft that hold each. */
const draftParts = {
  // A split takes the destination's place, so the two are settled as one.
  long_url: ["url", "split"],
  title: ["title"],
  notes: ["notes"],
  external_id: ["externalId"],
  starts_at: ["startsAt"],
  expires_at: ["expiresAt"],
  expired_url: ["expiredUrl"],
  max_clicks: ["maxClicks"],
  password: ["password", "keepsPassword", "lostPassword"],
  redirect_type: ["redirectType"],
  forward_query: ["forwardQuery"],
  forward_path: ["forwardPath"],
  rules: ["rules"],
} satisfies Record<Exclude<keyof LinkFields, "split" | "tags" | "aliases">, (keyof Draft)[]>;

export type Conflict = keyof typeof draftParts;

export const partOf = (draft: Draft, field: Conflict): Partial<Draft> =>
  Object.fromEntries(draftParts[field].map((part) => [part, draft[part]]));

const without = (items: string[], others: string[]) => items.filter((item) => !others.includes(item));

const mergedList = (base: string[], mine: string[], theirs: string[]) => [
  ...new Set([...without(theirs, without(base, mine)), ...without(mine, base)]),
];

/** The server stores "Example.com" as "https://example.com/", which after a lost answer must not look like a conflict. */
function asStored(typed: string) {
  try {
    return new URL(withScheme(typed)).href;
  } catch {
    return typed;
  }
}

/** The server has its own order of conditions, letter case and spelling of times. */
const comparable = ({ countries, devices, systems, languages, from, until }: Conditions): Conditions => {
  const lower = (items?: string[]) => items?.map((item) => item.toLowerCase());
  return {
    countries: lower(countries),
    devices: lower(devices),
    systems: lower(systems),
    languages: lower(languages),
    from: from && new Date(from).toJSON(),
    until: until && new Date(until).toJSON(),
  };
};

const normalised = (draft: Draft): Draft => ({
  ...draft,
  url: asStored(draft.url),
  expiredUrl: asStored(draft.expiredUrl),
  rules: draft.rules.map((rule) => ({ ...rule, conditions: comparable(rule.conditions), url: asStored(rule.url) })),
  split: draft.split.map((variant) => ({ ...variant, url: asStored(variant.url) })),
});

/** The PATCH that turns `link` into `draft`. */
export function editOf(link: Link, draft: Draft): Body<"editLink"> {
  const { tags: _, ...fields } = changedFields(draftOf(link), draft);
  const added = without(draft.tags, link.tags);
  const removed = without(link.tags, draft.tags);
  return {
    ...fields,
    ...(added.length > 0 && { add_tags: added }),
    ...(removed.length > 0 && { remove_tags: removed }),
  };
}

/** `hasNewPassword` says whether `latest` got one since `base`, which the links themselves do not show. */
export function merge(base: Link, draft: Draft, latest: Link, { hasNewPassword }: { hasNewPassword: boolean }) {
  const theirDraft = draftOf(latest);
  const mine = changedFields(draftOf(base), draft);
  const theirs = changedFields(draftOf(base), theirDraft);
  const different = changedFields(normalised(theirDraft), normalised(draft));
  const merged: Draft = {
    ...theirDraft,
    tags: mergedList(base.tags, draft.tags, latest.tags),
    aliases: mergedList(base.aliases, draft.aliases, latest.aliases),
  };
  const conflicts: Conflict[] = [];
  for (const field of Object.keys(draftParts) as Conflict[]) {
    if (!(field in mine)) continue;
    Object.assign(merged, partOf(draft, field));
    const isTheirsToo = field in theirs || (field === "password" && hasNewPassword);
    if (isTheirsToo && field in different) conflicts.push(field);
  }
  return { draft: merged, conflicts };
}
