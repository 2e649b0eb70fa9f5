import { useLayoutEffect, useRef } from "preact/hooks";
import type { AuditEntry, Link } from "../api/types";
import { fieldInWords, fieldLabel } from "../link/field-words";
import { actorOf } from "../settings/audit-actor";
import { Button } from "../ui/button";
import type { Conflict } from "./merge";

/** What happened to a field, as in: Bo Berg changed “Title” to: Spring sale. */
function Change({ field, link, missed }: { field: Conflict; link: Link; missed: AuditEntry[] }) {
  const name = field === "long_url" && link.split.length > 0 ? "split" : field;
  const entry = missed.find(({ after }) => after && name in after);
  const who = entry ? actorOf(entry) : "Somebody";
  if (name === "password") return <p>{`${who} ${link.has_password ? "set a new" : "removed the"} password.`}</p>;
  return (
    <p>
      {who} changed “{fieldLabel(name)}” to:{" "}
      <strong>{name === "notes" ? (link.notes ?? "none") : fieldInWords(name, link[name])}</strong>
    </p>
  );
}

interface ConflictListProps {
  conflicts: Conflict[];
  link: Link;
  missed: AuditEntry[];
  onKeepMine(field: Conflict): void;
  onUseTheirs(field: Conflict): void;
}

/** Each conflict has to be answered, so that pressing Save twice cannot overwrite a change that was never read. */
export function ConflictList({ conflicts, link, missed, onKeepMine, onUseTheirs }: ConflictListProps) {
  const section = useRef<HTMLElement>(null);
  useLayoutEffect(() => section.current?.focus(), [conflicts]);
  return (
    <section ref={section} class="inset conflicts" aria-label="Changed meanwhile" tabIndex={-1}>
      <h3>Not saved yet: this link was changed meanwhile</h3>
      <p class="soft">What you typed is still below. Choose which to keep, and save again.</p>
      {conflicts.map((field) => (
        <fieldset key={field} aria-label={`Conflict over ${fieldLabel(field)}`}>
          <Change field={field} link={link} missed={missed} />
          <div class="actions">
            <Button onClick={() => onKeepMine(field)}>Keep mine</Button>
            <Button onClick={() => onUseTheirs(field)}>Use theirs</Button>
          </div>
        </fieldset>
      ))}
    </section>
  );
}
