// What the app reads of the schemas in openapi.yaml.

export const statuses = [
  "active",
  "scheduled",
  "disabled",
  "expired",
  "exhausted",
  "quarantined",
  "banned",
  "deleted",
] as const;
export type Status = (typeof statuses)[number];

export interface Page<T> {
  items: T[];
  next_cursor: string | null;
}

export interface Site {
  base_url: string;
  version: string;
  signed_in: boolean;
  needs_setup: boolean;
  anonymous: boolean;
  oidc: { name: string } | null;
}

export interface LinkName {
  short_code: string;
  short_url: string;
  long_url: string;
  domain: string;
  title: string | null;
}

export interface Conditions {
  countries?: string[];
  devices?: string[];
  systems?: string[];
  languages?: string[];
  from?: string;
  until?: string;
}

export interface Link extends LinkName {
  status: Status;
  tags: string[];
  redirect_type: number;
  created_at: string;
  starts_at: string | null;
  expires_at: string | null;
  clicks: number | null;
  max_clicks: number | null;
  clicks_left: number | null;
  scan_status: string;
  has_password: boolean;
  forward_query: boolean;
  forward_path: boolean;
  rules: { if: Conditions; long_url: string }[];
  split: { long_url: string; weight: number }[];
}

export interface Tag {
  tag: string;
  links: number;
}

export interface Share {
  value: string;
  clicks: number;
}

export type Trait = "countries" | "referrers" | "devices" | "browsers" | "systems" | "sources" | "variants";
export type Interval = "minute" | "hour" | "day" | "month";

export interface Stats extends Record<Trait, Share[]> {
  from: string;
  to: string;
  interval: Interval;
  clicks: number;
  bot_clicks: number;
  unique_visitors: number;
  series: { start: string; clicks: number }[];
}

export interface Click extends Partial<LinkName> {
  time: string;
  country: string;
  referrer: string;
  browser: string;
  system: string;
  bot: boolean;
}

export type Role = "owner" | "editor" | "viewer";

export interface Stored {
  id: number;
  created_at: string;
}

export interface User extends Stored {
  email: string | null;
  name: string | null;
  subject: string | null;
  is_admin: boolean;
  role: Role | null;
}

export interface Caller {
  workspace: string | null;
  role: Role | null;
  is_admin: boolean;
  user: User;
}

export interface Workspace extends Stored {
  name: string;
  is_trusted?: boolean;
}

export interface Domain {
  host: string;
  is_default: boolean;
  verified: boolean;
  verification: { type: string; name: string; value: string } | null;
  root_url: string | null;
  not_found_url: string | null;
  expired_url: string | null;
  alias_policy: string | null;
}

export interface AuditEntry {
  id: number;
  time: string;
  action: string;
  actor: { kind: string; name: string | null };
  link: LinkName | null;
  before: Record<string, unknown> | null;
  after: Record<string, unknown> | null;
}
