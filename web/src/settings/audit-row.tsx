import type { AuditEntry } from "../api/types";
import { fieldInWords, fieldLabel, isNothing, valueInWords } from "../link/field-words";
import { LinkMention } from "../link/link-mention";
import { capitalised } from "../text/names";
import { Ago } from "../ui/time";
import { actorOf } from "./audit-actor";
import { deedOf } from "./audit-sentence";

/** What is worth listing below the sentence, for all but links. Their other fields are ids, secrets or said already. */
const recordFields: Record<string, Record<string, string>> = {
  key: { role: "role", is_admin: "admin key", prefix: "starts with", expires_at: "expiry" },
  domain: {
    root_url: "home page",
    not_found_url: "unknown codes",
    expired_url: "expired links",
    alias_policy: "aliases",
  },
  rule: { reason: "reason" },
  share: { code: "link", expires_at: "expiry" },
  webhook: { events: "events" },
};

const kindOf = ({ action }: AuditEntry) => action.split(".")[0] ?? "";

/** Undefined for a field that is not shown. */
function labelOf(entry: AuditEntry, field: string) {
  if (kindOf(entry) !== "link") return recordFields[kindOf(entry)]?.[field];
  // "password" says the same, and also when one takes another's place.
  return field === "has_password" && "password" in { ...entry.before, ...entry.after } ? undefined : fieldLabel(field);
}

/** Whether a field is worth listing when a whole record came or went. */
const isTelling = (name: string, value: unknown) =>
  !["workspace", "created_at"].includes(name) &&
  !isNothing(value) &&
  ![false, 0, "(hidden)"].some((dull) => dull === value);

function Change({ entry, name }: { entry: AuditEntry; name: string }) {
  const { before, after } = entry;
  const inWords = (value: unknown) => (kindOf(entry) === "link" ? fieldInWords(name, value) : valueInWords(value));
  if (!before || !after) return <dd>{inWords((after ?? before)?.[name])}</dd>;
  if (name === "password" && before.password && after.password) return <dd>changed</dd>;
  return (
    <dd>
      <del>{inWords(before[name])}</del> → {inWords(after[name])}
    </dd>
  );
}

function Changes({ entry }: { entry: AuditEntry }) {
  const { before, after } = entry;
  const isEdit = before !== null && after !== null;
  const both = { ...before, ...after };
  const isShown = (name: string) => {
    // While there is a split, no visitor gets the destination.
    if (name === "long_url" && !isNothing(after?.split)) return false;
    return labelOf(entry, name) && (isEdit || isTelling(name, both[name]));
  };
  const names = Object.keys(both).filter(isShown);
  if (names.length === 0) return null;
  return (
    <dl class="changes">
      {names.map((name) => (
        <div key={name}>
          <dt>{capitalised(labelOf(entry, name) ?? name)}</dt>
          <Change entry={entry} name={name} />
        </div>
      ))}
    </dl>
  );
}

/** `log` has the entries around this one. */
export function AuditRow({ entry, log = [] }: { entry: AuditEntry; log?: AuditEntry[] }) {
  const { link } = entry;
  return (
    <li class="audit">
      <p>
        <strong>{actorOf(entry)}</strong> {deedOf(entry, log)} {link && <LinkMention link={link} />}
      </p>
      <Ago time={entry.time} />
      {!/^link\.(deleted|restored|moved|exhausted)$/.test(entry.action) && <Changes entry={entry} />}
    </li>
  );
}
