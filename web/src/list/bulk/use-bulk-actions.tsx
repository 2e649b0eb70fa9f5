import type { VNode } from "preact";
import type { LinkFilter } from "../../api/types";
import { isDeleted } from "../../link/link-actions";
import { useSession } from "../../shell/session";
import { useAction } from "../../state/use-action";
import { plural } from "../../text/numbers";
import { openDialog } from "../../ui/dialog";
import { staysOpen } from "../../ui/form";
import { attempt } from "../../ui/toast";
import type { Selection } from "../use-selection";
import { applyEdit } from "./apply-edit";
import { ExpiryForm, HostForm, TagForm } from "./edit-forms";
import { deleting, disabling, type Edit, enabling, isFor, restoring } from "./edits";
import { isWhole, tellOutcome } from "./outcome";
import { PreviewDialog } from "./preview-dialog";
import type { Scope } from "./run-edit";

async function applyAndTell(scope: Scope, edit: Edit, form?: HTMLFormElement) {
  const outcome = await applyEdit(scope, edit);
  const links = outcome.changedLinks ?? [];
  const restore = () => attempt(applyAndTell({ links }, restoring));
  tellOutcome(outcome, edit.done, { form, undo: edit === deleting && links.length > 0 ? restore : undefined });
  return outcome;
}

/**
 * What can be done to the selection. An action that fits none of its links is undefined. An edit of every match is
 * previewed first, since most of its links are not on the screen, and so is one that replaces values.
 */
export function useBulkActions(selection: Selection, filter: LinkFilter) {
  const { can } = useSession();
  const { isEveryMatch, links } = selection;

  const applyNow = useAction(async (scope: Scope, edit: Edit) => {
    await attempt(applyAndTell(scope, edit).then((outcome) => isWhole(outcome) && selection.clear()));
  });
  const action = (edit: Edit) => {
    const rows = links.filter(({ status }) => isFor(edit, status));
    const fitsFilter = filter.status ? isFor(edit, filter.status) : edit !== restoring;
    if (!can.edit || (isEveryMatch ? !fitsFilter : rows.length === 0)) return undefined;
    if (!isEveryMatch) return () => applyNow.run({ links: rows }, edit);
    return () => openDialog(<PreviewDialog scope={{ filter }} edit={edit} onDone={selection.clear} />);
  };

  // After one of these, the selection stays, for the next.
  const alive = links.filter((link) => !isDeleted(link));
  const scope: Scope = isEveryMatch ? { filter } : { links: alive };
  const subject = isEveryMatch ? "all links that match" : plural(alive.length, "link");
  const preview = async (edit: Edit) => <PreviewDialog scope={scope} edit={edit} />;
  const apply = (edit: Edit, form: HTMLFormElement) => applyAndTell(scope, edit, form).then(() => staysOpen);
  const mayChange = can.edit && (isEveryMatch ? filter.status !== "deleted" : alive.length > 0);
  const form = (dialog: VNode) => (mayChange ? () => openDialog(dialog) : undefined);

  return {
    busy: applyNow.busy,
    enable: action(enabling),
    disable: action(disabling),
    delete: action(deleting),
    restore: action(restoring),
    tag: form(
      <TagForm subject={subject} submit={isEveryMatch ? "Preview" : "Apply"} onEdit={isEveryMatch ? preview : apply} />,
    ),
    expire: form(<ExpiryForm subject={subject} onEdit={preview} />),
    replaceHost: form(<HostForm subject={subject} onEdit={preview} />),
  };
}

export type BulkActions = ReturnType<typeof useBulkActions>;
