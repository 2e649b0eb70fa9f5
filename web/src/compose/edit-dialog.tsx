import { useState } from "preact/hooks";
import { linkUrl, patch } from "../api/client";
import type { Link } from "../api/types";
import { shortName } from "../text/urls";
import { TextField, verbatim } from "../ui/fields";
import { FormDialog } from "../ui/form";
import { toast } from "../ui/toast";
import { changedFields, type Draft, draftOf } from "./draft";
import { Options } from "./options/options";

export function EditDialog({ link, onSaved }: { link: Link; onSaved(link: Link): void }) {
  const [draft, setDraft] = useState(() => draftOf(link));
  const change = (changes: Partial<Draft>) => setDraft((last) => ({ ...last, ...changes }));
  const save = async () => {
    const fields = changedFields(draftOf(link), draft);
    if (Object.keys(fields).length === 0) return;
    onSaved(await patch<"editLink">(linkUrl(link), fields));
    toast("Saved");
  };
  return (
    <FormDialog title={`Edit ${shortName(link)}`} wide submit="Save" onSubmit={save}>
      <TextField
        label="Destination"
        hint={draft.split.length > 0 && "While the link has an A/B split, visitors go to its variants instead."}
        {...verbatim}
        inputMode="url"
        required
        value={draft.url}
        onText={(url) => change({ url })}
      />
      <Options draft={draft} change={change} isNew={false} />
    </FormDialog>
  );
}
