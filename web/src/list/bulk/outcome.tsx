import type { ComponentChildren } from "preact";
import { inPlainWords } from "../../api/plain-words";
import { count, plural } from "../../text/numbers";
import { Button } from "../../ui/button";
import { closeDialog, Dialog, openDialog } from "../../ui/dialog";
import { toast } from "../../ui/toast";
import type { Outcome } from "./run-edit";

/** A box that scrolls. */
export function LinkBox({ label, children }: { label: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and a keyboard must be able to do that
    <ul class="inset edit-sample" aria-label={label} tabIndex={0}>
      {children}
    </ul>
  );
}

export function Failures({ outcome: { errors, failed } }: { outcome: Outcome }) {
  return (
    <LinkBox label="Links that cannot be changed">
      {errors.map(({ domain, short_code, message }, at) => (
        <li key={at}>
          <strong>{[domain, short_code].filter(Boolean).join("/")}</strong>
          <p class="soft">{inPlainWords(message)}</p>
        </li>
      ))}
      {failed > errors.length && <li class="soft">And {count(failed - errors.length)} more.</li>}
    </LinkBox>
  );
}

/** `done` is what comes before the number, as in "Deleted". */
function inWords({ matched, changed, failed, interruption }: Outcome, done: string) {
  const untouched = matched - changed - failed;
  const sentences = interruption
    ? [
        interruption.message,
        changed > 0 ? `${done} at least ${plural(changed, "link")}.` : "Some links may have changed.",
        "It is safe to do the same again.",
      ]
    : [
        changed > 0 ? `${done} ${plural(changed, "link")}.` : "No link was changed.",
        untouched > 0 && `${plural(untouched, "link")} stayed the same.`,
      ];
  return [...sentences, failed > 0 && `${plural(failed, "link")} could not be changed.`].filter(Boolean).join(" ");
}

export const isWhole = ({ failed, interruption }: Outcome) => failed === 0 && !interruption;

/** Says what an edit did. The dialog that has `form` closes or gives way to the failures, and any other stays. */
export function tellOutcome(outcome: Outcome, done: string, more: { form?: Element; undo?: () => unknown } = {}) {
  const text = inWords(outcome, done);
  const isOtherDialogOpen = !more.form?.isConnected && document.querySelector("dialog[open]") !== null;
  if (more.form?.isConnected) closeDialog();
  if (outcome.errors.length === 0 || isOtherDialogOpen) {
    toast(text, { failed: !isWhole(outcome), undo: more.undo });
    return;
  }
  const dialog = (
    <Dialog title="Not every link was changed" wide>
      <div class="stack">
        <p>{text}</p>
        <Failures outcome={outcome} />
        <div class="form-end">
          <Button look="primary" onClick={closeDialog}>
            Done
          </Button>
        </div>
      </div>
    </Dialog>
  );
  openDialog(dialog);
}

/** With no `total`, the bar only shows that work goes on. */
export function Progress({ soFar, total }: { soFar: Outcome; total?: number }) {
  return (
    <div role="status" aria-busy="true">
      {total ? (
        <progress key="known" aria-label="Progress" value={soFar.matched} max={total} />
      ) : (
        <progress aria-label="Progress" />
      )}
      <p class="hint">
        Looked at {total ? `${count(soFar.matched)} of ${plural(total, "link")}` : plural(soFar.matched, "link")}.
      </p>
    </div>
  );
}
