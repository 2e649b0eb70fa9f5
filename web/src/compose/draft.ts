import type { Body, Conditions, Link } from "../api/types";
import { withScheme } from "../text/urls";

export interface RuleDraft {
  key: number;
  conditions: Conditions;
  url: string;
}

export interface VariantDraft {
  key: number;
  url: string;
  weight: string;
}

/** A link as its form holds it. An empty text means none, or the server's default. */
export interface Draft {
  /** While there is a split, the variants stand in for it. */
  url: string;
  alias: string;
  aliases: string[];
  externalId: string;
  domain: string;
  title: string;
  notes: string;
  tags: string[];
  startsAt: string;
  expiresAt: string;
  maxClicks: string;
  expiredUrl: string;
  /** The link has a password, which the server never gives back, and it is to stay unless a new one is typed. */
  keepsPassword: boolean;
  password: string;
  /** A password was typed, and lost when the draft was stored. It must be typed again, or given up on purpose. */
  lostPassword: boolean;
  redirectType: string;
  forwardQuery: string;
  forwardPath: boolean;
  rules: RuleDraft[];
  split: VariantDraft[];
}

export type Name = Pick<Draft, "alias" | "domain">;

export interface DraftProps {
  draft: Draft;
  change(changes: Partial<Draft>): void;
}

export const blankDraft: Draft = {
  url: "",
  alias: "",
  aliases: [],
  externalId: "",
  domain: "",
  title: "",
  notes: "",
  tags: [],
  startsAt: "",
  expiresAt: "",
  maxClicks: "",
  expiredUrl: "",
  keepsPassword: false,
  password: "",
  lostPassword: false,
  redirectType: "",
  forwardQuery: "",
  forwardPath: false,
  rules: [],
  split: [],
};

export const draftOf = (link: Link): Draft => ({
  ...blankDraft,
  url: link.long_url,
  aliases: link.aliases,
  externalId: link.external_id ?? "",
  title: link.title ?? "",
  notes: link.notes ?? "",
  tags: link.tags,
  startsAt: link.starts_at ?? "",
  expiresAt: link.expires_at ?? "",
  maxClicks: String(link.max_clicks ?? ""),
  expiredUrl: link.expired_url ?? "",
  keepsPassword: link.has_password,
  redirectType: String(link.redirect_type),
  forwardQuery: String(link.forward_query),
  forwardPath: link.forward_path,
  rules: link.rules.map((rule, key) => ({ key, conditions: rule.if, url: rule.long_url })),
  split: link.split.map((variant, key) => ({ key, url: variant.long_url, weight: String(variant.weight) })),
});

export const nextKey = (items: { key: number }[]) => Math.max(-1, ...items.map(({ key }) => key)) + 1;

/** The address that the form's first field shows. */
export const firstUrl = ({ url, split }: Draft) => (split.find(({ weight }) => weight !== "0") ?? { url }).url;

export function withFirstUrl({ split }: Draft, url: string): Partial<Draft> {
  const first = split.find(({ weight }) => weight !== "0");
  return { url, split: split.map((variant) => (variant === first ? { ...variant, url } : variant)) };
}

const withoutBlanks = (conditions: Conditions) =>
  Object.fromEntries(Object.entries(conditions).filter(([, value]) => value?.length > 0));

/** What both a create and an edit take. */
export type LinkFields = Omit<Body<"editLink">, "status" | "metadata" | "add_tags" | "remove_tags">;

const redirectTypes: Link["redirect_type"][] = [301, 302, 307, 308];

/** One spelling for each time, so that two can be compared as text. */
const timeOf = (text: string) => new Date(text).toJSON();

const fieldsOf = (draft: Draft): LinkFields => ({
  long_url: withScheme(firstUrl(draft)),
  aliases: draft.aliases,
  external_id: draft.externalId.trim() || null,
  title: draft.title.trim() || null,
  notes: draft.notes.trim() || null,
  tags: draft.tags,
  starts_at: timeOf(draft.startsAt),
  expires_at: timeOf(draft.expiresAt),
  expired_url: withScheme(draft.expiredUrl) || null,
  max_clicks: draft.maxClicks ? Number(draft.maxClicks) : null,
  password: draft.password || (draft.keepsPassword ? undefined : null),
  redirect_type: redirectTypes.find((type) => String(type) === draft.redirectType) ?? null,
  forward_query: draft.forwardQuery ? draft.forwardQuery === "true" : null,
  forward_path: draft.forwardPath,
  rules: draft.rules.map((rule) => ({ if: withoutBlanks(rule.conditions), long_url: withScheme(rule.url) })),
  split: draft.split.map((variant) => ({ long_url: withScheme(variant.url), weight: Number(variant.weight) })),
});

/** Only what was touched is sent, so that an edit leaves a teammate's changes and the server's defaults alone. */
export function changedFields(before: Draft, after: Draft) {
  const old = fieldsOf(before);
  const fields = fieldsOf(after);
  let name: keyof LinkFields;
  for (name in fields) {
    if (JSON.stringify(fields[name]) === JSON.stringify(old[name])) delete fields[name];
  }
  // The stored destination may be one that no variant has, which must not come back when the split ends.
  if (fields.split) fields.long_url = withScheme(firstUrl(after));
  return fields;
}
