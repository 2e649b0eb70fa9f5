import { ChipsField } from "../../ui/chips-field";
import type { DraftProps } from "../draft";

const sentenceList = new Intl.ListFormat("en");

/** `saved` are the names that the link has now. */
export function NamesField({ draft, change, saved }: DraftProps & { saved: string[] }) {
  const removed = saved.filter((name) => !draft.aliases.includes(name));
  const warning = removed.length > 0 && (
    <span class="bad-text">Once you save, {sentenceList.format(removed)} will stop working, in print too.</span>
  );
  return (
    <ChipsField
      label="More names"
      hint={<span role="status">{warning || "They lead to this link too, so one can mend a misprint."}</span>}
      placeholder="Type another alias and press Enter"
      values={draft.aliases}
      onChange={(aliases) => change({ aliases })}
    />
  );
}
