import { useEffect, useRef, useState } from "preact/hooks";
import { signedOutEvent } from "../api/client";
import type { AuditEntry, Link } from "../api/types";
import { statusCaveat } from "../link/field-words";
import { useSession } from "../shell/session";
import { announceLinksChanged } from "../state/link-changes";
import { useWindowEvent } from "../state/use-window-event";
import { shortName } from "../text/urls";
import { openDialog } from "../ui/dialog";
import { TextField, verbatim } from "../ui/fields";
import { FormDialog, staysOpen } from "../ui/form";
import { toast } from "../ui/toast";
import { ConflictList } from "./conflict-list";
import { blankDraft, type Draft, draftOf } from "./draft";
import { type Conflict, editOf, partOf } from "./merge";
import { Options } from "./options/options";
import { type Outcome, saveEdit } from "./save-edit";
import { storeDraft, storedDraft } from "./stored-drafts";
import { refuseWrongTimes } from "./time-checks";

interface EditProps {
  link: Link;
  /** What had been typed before it was closed. */
  resumed?: Draft;
  notice?: string;
}

/** Offers a changed draft back when its dialog closes. Gives a function to call when the draft is sent or stored. */
function useUndoOfClosing(link: Link, draft: Draft) {
  const latest = useRef({ link, draft });
  latest.current = { link, draft };
  const handedOver = useRef<Draft>();
  useEffect(
    () => () => {
      const { link, draft } = latest.current;
      if (draft === handedOver.current || Object.keys(editOf(link, draft)).length === 0) return;
      toast(`Discarded what you typed for ${shortName(link)}.`, {
        undo: () => openDialog(<EditDialog link={link} resumed={draft} />),
      });
    },
    [],
  );
  return () => {
    handedOver.current = draft;
  };
}

export function EditDialog({ link: opened, resumed, notice }: EditProps) {
  const { me } = useSession();
  const [state, setState] = useState<Outcome>(() => ({
    link: opened,
    draft: { ...blankDraft, ...(resumed ?? draftOf(opened)) },
    conflicts: [],
    missed: [],
  }));
  const { link, draft, conflicts } = state;
  const change = (changes: Partial<Draft>) => setState((last) => ({ ...last, draft: { ...last.draft, ...changes } }));
  const noteHandedOver = useUndoOfClosing(link, draft);
  useWindowEvent(signedOutEvent, () => {
    noteHandedOver();
    storeDraft(me, "edit", { link, draft });
  });

  const settle = (field: Conflict) =>
    setState((last) => ({ ...last, conflicts: last.conflicts.filter((other) => other !== field) }));
  const takeTheirs = (field: Conflict) => {
    change(partOf(draftOf(link), field));
    settle(field);
  };
  const isMine = ({ kind, id }: AuditEntry["actor"]) => kind === "user" && id === me.user.id;
  const save = async () => {
    if (conflicts.length > 0) {
      // A new list, so that it takes the focus again.
      setState({ ...state, conflicts: [...conflicts] });
      return staysOpen;
    }
    if (Object.keys(editOf(link, draft)).length === 0) return;
    refuseWrongTimes(draftOf(link), draft);
    noteHandedOver();
    const outcome = await saveEdit(link, draft);
    announceLinksChanged([outcome.link]);
    if (outcome.conflicts.length > 0) {
      setState(outcome);
      return staysOpen;
    }
    storeDraft(me, "edit", null);
    const isMerged = outcome.missed.some(({ action, actor }) => action === "link.updated" && !isMine(actor));
    const caveat = outcome.link.status === link.status ? "" : statusCaveat(outcome.link);
    toast(`Saved.${caveat}${isMerged ? " The changes that others made meanwhile are kept too." : ""}`);
  };
  return (
    <FormDialog title={`Edit ${shortName(link)}`} wide submit="Save" onSubmit={save}>
      {notice && <p class="inset">{notice}</p>}
      {conflicts.length > 0 && <ConflictList {...state} onKeepMine={settle} onUseTheirs={takeTheirs} />}
      {draft.split.length > 0 ? (
        <p class="soft">Visitors are shared between the variants under “A/B split”.</p>
      ) : (
        <TextField
          label="Destination"
          {...verbatim}
          inputMode="url"
          required
          value={draft.url}
          onText={(url) => change({ url })}
        />
      )}
      <Options draft={draft} change={change} link={link} />
    </FormDialog>
  );
}

/** Opens again the edit that the end of the user's last session cut short, if there is one. */
export function useInterruptedEdit() {
  const { me, can } = useSession();
  useEffect(() => {
    const stored = storedDraft(me, "edit");
    if (!stored || !can.edit) return;
    storeDraft(me, "edit", null);
    const notice = "Your session ended before this was saved. Here is what you had typed.";
    openDialog(<EditDialog link={stored.link} resumed={stored.draft} notice={notice} />);
  }, []);
}
