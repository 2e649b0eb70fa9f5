// The edits that need to be told something first. Each form hands its `Edit` to `onEdit`, which makes it or gives
// the dialog that previews it.

import { useState } from "preact/hooks";
import { TagsField } from "../../compose/tags-field";
import { refusePastExpiry } from "../../compose/time-checks";
import { withScheme } from "../../text/urls";
import { Segments, TextField, verbatim } from "../../ui/fields";
import { FormDialog, type Values } from "../../ui/form";
import { MomentField } from "../../ui/moment-field";
import { addingTags, type Edit, removingTags, replacingHost, settingExpiry } from "./edits";

interface EditFormProps {
  /** As in "3 links". */
  subject: string;
  onEdit(edit: Edit, form: HTMLFormElement): Promise<unknown>;
}

const tagChanges = [
  ["add", "Add"],
  ["remove", "Remove"],
] as const;

export function TagForm({ subject, submit, onEdit }: EditFormProps & { submit: string }) {
  const [tags, setTags] = useState<string[]>([]);
  const [change, setChange] = useState("add");
  const save = async (_: Values, form: HTMLFormElement) => {
    if (tags.length === 0) throw new Error("Give at least one tag.");
    return onEdit(change === "add" ? addingTags(tags) : removingTags(tags), form);
  };
  return (
    <FormDialog title={`Tag ${subject}`} submit={submit} onSubmit={save}>
      <TagsField tags={tags} onChange={setTags} />
      <Segments label="Change" choices={tagChanges} value={change} onChoose={setChange} />
    </FormDialog>
  );
}

const expiryChanges = [
  ["set", "On a date"],
  ["clear", "Never"],
] as const;

export function ExpiryForm({ subject, onEdit }: EditFormProps) {
  const [change, setChange] = useState("set");
  const [expiry, setExpiry] = useState("");
  const save = async (_: Values, form: HTMLFormElement) => {
    if (change === "clear") return onEdit(settingExpiry(null), form);
    if (!expiry) throw new Error("Give the date on which they expire.");
    refusePastExpiry(expiry);
    return onEdit(settingExpiry(expiry), form);
  };
  return (
    <FormDialog title={`Set the expiry of ${subject}`} submit="Preview" onSubmit={save}>
      <Segments label="Expiry" choices={expiryChanges} value={change} onChoose={setChange} />
      {change === "set" && <MomentField label="Expires" endOfDay value={expiry} onMoment={setExpiry} />}
    </FormDialog>
  );
}

/** People paste a site's address as often as they type its host. */
function hostIn(typed = "") {
  const host = /^https?:\/\/([^\s/?#@]+)\/?$/i.exec(withScheme(typed))?.[1];
  if (!host) throw new Error(`Give only a host, such as example.com, in place of “${typed.trim()}”.`);
  return host;
}

export function HostForm({ subject, onEdit }: EditFormProps) {
  const save = async ({ from, to }: Values, form: HTMLFormElement) =>
    onEdit(replacingHost(hostIn(from), hostIn(to)), form);
  const host = { ...verbatim, inputMode: "url", required: true };
  return (
    <FormDialog title={`Replace a host in ${subject}`} submit="Preview" onSubmit={save}>
      <TextField
        label="Old host"
        hint="It must match exactly: example.com is not www.example.com."
        name="from"
        placeholder="old.example.com"
        {...host}
      />
      <TextField
        label="New host"
        hint="Paths and queries stay. Rules and variants are changed too."
        name="to"
        placeholder="new.example.com"
        {...host}
      />
    </FormDialog>
  );
}
