// The server writes its messages for those who call the API or use the command line, so they name fields, calls and
// flags. This file says the same in the words of the app's forms.

import { moment } from "../text/dates";
import { capitalised } from "../text/names";

const fieldNames: Record<string, string> = {
  add_tags: "the tags to add",
  aliases: "the other names",
  alias_policy: "the choice of who may choose aliases",
  clicks: "the number of clicks",
  code: "the code",
  created_at: "the date of creation",
  credential: "the passkey",
  current_password: "the current password",
  custom_alias: "the alias",
  default_domain: "the default domain",
  domain: "the domain",
  email: "the email address",
  email_verified: "the proof of the address",
  events: "the events",
  expired_url: "the page for expired links",
  expires_at: "the expiry",
  external_id: "the external ID",
  from: "the start",
  host: "the host",
  is_admin: "the admin's role",
  is_trusted: "a workspace's trust",
  long_url: "the destination",
  max_clicks: "the click limit",
  name: "the name",
  not_found_url: "the page for unknown codes",
  notes: "the notes",
  passkey: "the passkey",
  password: "the password",
  pattern: "the host or URL",
  reason: "the reason",
  redirect_type: "the redirect type",
  remove_tags: "the tags to remove",
  replace_host: "the change of host",
  requires_second_factor: "the requirement of a second factor",
  role: "the role",
  root_url: "the home page",
  rules: "the rules",
  short_code: "the code",
  short_url: "the short link",
  split: "the split",
  starts_at: "the start",
  tags: "the tags",
  title: "the title",
  to: "the end",
  token: "the token",
  tz: "the time zone",
  until: "the end",
  url: "the URL",
  weight: "the weight",
  workspace: "the workspace",
};

/** Advice that only a program or a shell could follow, each with what the app's user can do instead. */
const advice: [pattern: RegExp, instead: string][] = [
  [/ \(--[^)]*\)/g, ""],
  [/ \(links\.max_\w+\)/, ""],
  [/,? with "linnet [^"]*"/g, ""],
  [/ (?:Or )?[A-Za-z][^.]*\/api\/v1\/.*?\.(?= |$)/g, ""],
  [/\blimits\.[a-z_]+/g, "the limit"],
  [/Entry (\d+) of "rules"/, "Rule $1"],
  [/Entry (\d+) of "split"/, "Variant $1"],
  [/Entry (\d+) of "aliases"/, "Other name $1"],
  [/, or set (safety\.allow_private_targets for an intranet|webhooks\.allow_private)/, ""],
  [/ from "(tags|aliases)"/, ""],
  [/(?<=\bexternal |take the )id\b/g, "ID"],
  [/its stems from following\. To finish, .*/, "the move from being completed. To finish, press Move again."],
  [/ Their id is \d+\./, ""],
  [/entry of "split"/, "variant"],
  [/Use "long_url"\./, "Give it one, or remove it."],
  [/a later "from"/, "a later start"],
  [/Add a header row with "long_url", or say .*/, "Choose the column that has the destination."],
  [/, such as \{?"long_url".*/, "."],
  [/with "columns"/, "in the choice of columns"],
  [/with "date_order"/, "under “Order of day and month”"],
  [/set "on_conflict" to update/, "change “If a code is taken by a different link”"],
  [/set "trust_targets"/, "trust a file's destinations"],
];

// What the user typed is quoted too. It follows a noun, as in: The alias "title" is taken.
const quotedField =
  /(?<!\b(?:alias|alias as|code|link|ID|tag|domain|workspace|column|Both|" and) )"([a-z_]+)"(?! is the link's)/g;
const unquotedField = /(?<=column for )[a-z_]+/g;

// A time that is part of a URL has no space or bracket before it.
const utcTime = /(?<=[ (])\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?Z/g;

export function inPlainWords(message: string) {
  const advised = advice.reduce((text, [pattern, instead]) => text.replace(pattern, instead), message);
  return advised
    .replace(utcTime, (time) => (Number.isNaN(Date.parse(time)) ? time : moment(time)))
    .replace(unquotedField, (field) => fieldNames[field] ?? field)
    .replace(quotedField, (quoted, field: string, at: number, text: string) => {
      const name = fieldNames[field];
      if (!name) return quoted;
      return /(^|[.:] )$/.test(text.slice(0, at)) ? capitalised(name) : name;
    });
}
