import { apiUrl } from "../../api/client";
import { inPlainWords } from "../../api/plain-words";
import type { Answer } from "../../api/types";
import { useGet } from "../../api/use-load";
import { useSession } from "../../shell/session";
import { useLinksChanged } from "../../state/link-changes";
import { useSettled } from "../../state/use-settled";
import { plainChoices, SelectField, TextField, verbatim } from "../../ui/fields";
import type { Name } from "../draft";

interface AliasProps {
  draft: Name;
  change(changes: Partial<Name>): void;
  /** Offered if the alias is that of a deleted link. */
  onRestore?(): void;
}

export function AliasField({ draft, change, onRestore }: AliasProps) {
  const { domains } = useSession();
  const alias = draft.alias.trim();
  const settled = useSettled(alias);
  const check = useGet<Answer<"checkAlias">>(
    settled ? apiUrl(`aliases/${encodeURIComponent(settled)}`, { domain: draft.domain }) : null,
  );
  useLinksChanged(check.reload);
  const answered = alias !== "" && alias === settled && !check.stale;
  const verdict = answered ? check.data : undefined;

  let words = alias ? "Checking…" : "Leave it empty for a random code.";
  if (answered) words = verdict?.available ? "Available" : inPlainWords(verdict?.message ?? "It could not be checked.");
  const hint = (
    <>
      <span role="status" class={verdict && (verdict.available ? "good-text" : "bad-text")}>
        {words}
      </span>{" "}
      {verdict?.restorable && onRestore && (
        <button type="button" class="text-button" onClick={onRestore}>
          Restore it
        </button>
      )}
    </>
  );
  return (
    <div class="columns">
      <SelectField
        label="Domain"
        choices={plainChoices(domains.map(({ host }) => host))}
        value={draft.domain}
        onChoose={(domain) => change({ domain })}
      />
      <TextField
        label="Alias"
        hint={hint}
        {...verbatim}
        placeholder="spring-sale"
        aria-invalid={verdict?.available === false}
        value={draft.alias}
        onText={(text) => change({ alias: text })}
      />
    </div>
  );
}
