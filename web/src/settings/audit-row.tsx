import type { AuditEntry } from "../api/types";
import { linkHref } from "../shell/router";
import { moment } from "../text/dates";
import { capitalised } from "../text/names";
import { shortName } from "../text/urls";
import { Ago } from "../ui/time";

const actors: Record<string, string> = {
  admin_key: "The admin key",
  anonymous: "An anonymous visitor",
  server: "The server",
  removed: "A removed user or key",
};

const fieldNames: Record<string, string> = {
  long_url: "destination",
  expires_at: "expiry",
  starts_at: "start",
  max_clicks: "click limit",
};

function spelt(value: unknown): string {
  if (value == null || value === "" || (Array.isArray(value) && value.length === 0)) return "none";
  if (Array.isArray(value)) return value.map(spelt).join(", ");
  if (typeof value === "object") return JSON.stringify(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  return /^\d{4}-\d\d-\d\dT[\d:.]+Z$/.test(String(value)) && Date.parse(String(value))
    ? moment(String(value))
    : String(value);
}

/** Whether a field is worth listing when a whole record came or went. */
const isTelling = (name: string, value: unknown) =>
  !["workspace", "created_at"].includes(name) && !["none", "no", "0", "(hidden)"].includes(spelt(value));

function Changes({ entry: { before, after } }: { entry: AuditEntry }) {
  const isEdit = before !== null && after !== null;
  const shown = after ?? before ?? {};

  const names = Object.keys({ ...before, ...after }).filter((name) => isEdit || isTelling(name, shown[name]));
  if (names.length === 0) return null;
  return (
    <dl class="changes">
      {names.map((name) => (
        <div key={name}>
          <dt>{capitalised(fieldNames[name] ?? name.replaceAll("_", " "))}</dt>
          <dd>
            {isEdit && <del>{spelt(before[name])}</del>}
            {isEdit && " → "}
            {spelt(shown[name])}
          </dd>
        </div>
      ))}
    </dl>
  );
}

function deed({ action, link }: AuditEntry) {
  const [noun = "", verb = ""] = action.replaceAll("_", " ").split(".");
  if (noun === "clicks") return `${verb} the clicks${link ? " of" : ""}`;
  if (noun === "link") return link ? verb : `${verb} the link`;
  return `${verb} ${/^[aeio]/.test(noun) ? "an" : "a"} ${noun}`;
}

export function AuditRow({ entry }: { entry: AuditEntry }) {
  const { actor, link } = entry;
  const who = actors[actor.kind] ?? (actor.kind === "key" ? `The key “${actor.name}”` : (actor.name ?? "A user"));
  return (
    <li class="audit">
      <p>
        <strong>{who}</strong> {deed(entry)} {link && <a href={linkHref(link)}>{shortName(link)}</a>}
      </p>
      <Ago time={entry.time} />
      {!/^link\.(deleted|restored)$/.test(entry.action) && <Changes entry={entry} />}
    </li>
  );
}
