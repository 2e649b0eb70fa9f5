// An entry of the audit log in words: what was done, and to whom. An edit's `before` and `after` hold only the
// fields that changed, under their stored names.

import type { AuditEntry } from "../api/types";
import { withArticle } from "../text/names";

const sentenceList = new Intl.ListFormat("en");

const isOwn = ({ actor, subject }: AuditEntry) =>
  actor.kind === "user" && actor.name !== null && actor.name === subject?.name;

const person = ({ subject }: AuditEntry) => subject?.name ?? "somebody";

/** Such as "the domain go.example.com", or "a domain" once the name is gone. */
const thing = (noun: string, { subject }: AuditEntry) =>
  subject?.name ? `the ${noun} ${subject.name}` : withArticle(noun);

/** For a name that somebody chose freely. */
const titled = (noun: string, { subject }: AuditEntry) =>
  subject?.name ? `the ${noun} “${subject.name}”` : withArticle(noun);

/** The subject of a passkey's entry is its user. */
const passkey = (entry: AuditEntry) =>
  entry.subject?.name && !isOwn(entry) ? `a passkey of ${entry.subject.name}'s` : "a passkey";

const asRole = ({ after }: AuditEntry) => (typeof after?.role === "string" ? `, as ${withArticle(after.role)}` : "");

function userChanges(entry: AuditEntry) {
  const after = entry.after ?? {};
  const name = entry.subject?.name ?? "a user";
  const whose = isOwn(entry) ? "their" : `${name}'s`;
  const flag = (field: string, on: string, off: string | false) => field in after && (after[field] ? on : off);
  if (after.former_email) return `shut out ${name}, whose address another account has proven`;
  const changes = [
    "former_email" in after ? `restored ${whose} account` : "email" in after && `changed ${whose} address`,
    flag("is_email_proven", `proved ${whose} address`, `marked ${whose} address as not proven`),
    "name" in after && `changed ${whose} name`,
    flag("password_hash", `changed ${whose} password`, `removed ${whose} password`),
    flag("subject", `linked ${whose} account to the provider`, `unlinked ${whose} account from the provider`),
    flag("has_second_factor", `set up ${whose} second factor`, `removed ${whose} second factor`),
    flag("has_suspended_keys", `suspended ${whose} keys`, `lifted the suspension of ${whose} keys`),
    flag("is_admin", `made ${name} an admin`, `took the admin's role from ${name}`),
    flag("is_admin_pending", `made ${name} an admin, once the address is proven`, false),
  ].filter((change) => change !== false);
  return changes.length > 0 ? sentenceList.format(changes) : `updated ${whose} account`;
}

function workspaceChange(entry: AuditEntry) {
  const { is_being_erased, is_trusted, requires_second_factor } = entry.after ?? {};
  const workspace = thing("workspace", entry);
  if (is_being_erased) return `began to erase ${workspace}`;
  if (requires_second_factor !== undefined) {
    return `${requires_second_factor ? "required" : "stopped requiring"} a second factor in ${workspace}`;
  }
  if (entry.after && "default_domain" in entry.after) return `changed the default domain of ${workspace}`;
  if (is_trusted !== undefined) return `${is_trusted ? "trusted" : "stopped trusting"} ${workspace}`;
  return `changed ${workspace}`;
}

function keyChange(entry: AuditEntry) {
  const key = titled("key", entry);
  const isSuspended = entry.after?.is_suspended;
  if (isSuspended === undefined) return `changed ${key}`;
  return isSuspended ? `suspended ${key}` : `lifted the suspension of ${key}`;
}

function roleChange(entry: AuditEntry) {
  const { before, after } = entry;
  if (!after?.role) return `changed the membership of ${person(entry)}`;
  return `changed the role of ${person(entry)} from ${before?.role} to ${after.role}`;
}

function invitationChange(entry: AuditEntry) {
  const invitation = `the invitation to ${person(entry)}`;
  if (entry.after?.mail === "sent") return `mailed ${invitation}`;
  return entry.after?.mail === "failed" ? `could not mail ${invitation}` : `changed ${invitation}`;
}

/** The entry does not say whether it was accepted, declined or withdrawn, but a membership may have begun with it. */
function invitationEnd(entry: AuditEntry, log: AuditEntry[]) {
  if (!isOwn(entry)) return `closed the invitation to ${person(entry)}`;
  const isJoining = ({ action, time, actor }: AuditEntry) =>
    action === "membership.created" && time === entry.time && actor.id === entry.actor.id;
  return log.some(isJoining) ? "used the invitation" : "answered their invitation";
}

const report = (entry: AuditEntry) => titled("shared report", entry);

const deeds: Record<string, (entry: AuditEntry, log: AuditEntry[]) => string> = {
  "key.created": (entry) => `created ${titled("key", entry)}`,
  "key.updated": keyChange,
  "key.deleted": (entry) => `revoked ${titled("key", entry)}`,
  "share.created": (entry) => `created ${report(entry)}`,
  "share.updated": (entry) => `${entry.after?.tag ? "renamed the tag of" : "changed"} ${report(entry)}`,
  "share.deleted": (entry) => `revoked ${report(entry)}`,
  "passkey.created": (entry) => `added ${passkey(entry)}`,
  "passkey.deleted": (entry) => `removed ${passkey(entry)}`,
  "membership.created": (entry) => (isOwn(entry) ? "joined" : `added ${person(entry)}`) + asRole(entry),
  "membership.updated": roleChange,
  "membership.deleted": (entry) => (isOwn(entry) ? "left" : `removed ${person(entry)}`),
  "invitation.created": (entry) => `invited ${person(entry)}${asRole(entry)}`,
  "invitation.updated": invitationChange,
  "invitation.deleted": invitationEnd,
  "user.created": (entry) => `created ${isOwn(entry) ? "their account" : thing("account", entry)}`,
  "user.updated": userChanges,
  "user.deleted": (entry) => `erased ${thing("account", entry)}`,
  "workspace.updated": workspaceChange,
  "workspace.deleted": (entry) => `erased ${thing("workspace", entry)}`,
  "rule.created": (entry) => `${entry.after?.blocks ? "blocked" : "allowed"} ${entry.subject?.name ?? "a host"}`,
  "claim.created": (entry) => `asked for ${thing("domain", entry)}`,
  "claim.deleted": (entry) => `closed the request for ${thing("domain", entry)}`,
  "domain.updated": (entry) => `${entry.after?.is_removed ? "removed" : "changed"} ${thing("domain", entry)}`,
};

function linkDeed(verb: string, { link }: AuditEntry) {
  if (verb === "exhausted") return `counted the last allowed click on${link ? "" : " the link"}`;
  if (verb === "moved") return link ? "changed the workspace of" : "moved the link between workspaces";
  const deed = verb === "updated" ? "edited" : verb;
  return link ? deed : `${deed} the link`;
}

const verbs: Record<string, string> = { created: "added", updated: "changed", deleted: "removed" };

/** What follows the actor's name. The link's name, if the entry has one, comes after it. */
export function deedOf(entry: AuditEntry, log: AuditEntry[]) {
  const [noun = "", verb = ""] = entry.action.replaceAll("_", " ").split(".");
  if (noun === "clicks") return `${verb} the clicks${entry.link ? " of" : ""}`;
  if (noun === "link") return linkDeed(verb, entry);
  return deeds[entry.action]?.(entry, log) ?? `${verbs[verb] ?? verb} ${thing(noun, entry)}`;
}
