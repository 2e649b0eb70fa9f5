import { type ComponentChildren, isValidElement } from "preact";
import { useAction } from "../state/use-action";
import { Button } from "./button";
import { closeDialog, Dialog, openDialog } from "./dialog";
import { Problem } from "./states";

export type Values = Record<string, string>;

interface FormProps {
  submit: string;
  danger?: boolean;
  onSubmit(values: Values, form: HTMLFormElement): Promise<unknown>;
  children?: ComponentChildren;
}

export function Form({ submit, danger, onSubmit, onCancel, children }: FormProps & { onCancel?(): void }) {
  const { run, busy, error } = useAction((form: HTMLFormElement) =>
    onSubmit(Object.fromEntries(new FormData(form)) as Values, form),
  );
  return (
    <form
      class="stack"
      method="post"
      onSubmit={(event) => {
        event.preventDefault();
        run(event.currentTarget);
      }}
    >
      {children}
      <div class="form-end">
        <Problem error={error} />
        {onCancel && <Button onClick={onCancel}>Cancel</Button>}
        <Button type="submit" look={danger ? "danger" : "primary"} busy={busy}>
          {submit}
        </Button>
      </div>
    </form>
  );
}

/** What a dialog's `onSubmit` returns when it has more to ask. */
export const staysOpen = Symbol("stays open");

/** Closes when `onSubmit` succeeds, or gives way to the dialog that it returns. */
export function FormDialog({ title, wide, onSubmit, ...form }: FormProps & { title: string; wide?: boolean }) {
  const submit = async (values: Values, element: HTMLFormElement) => {
    const next = await onSubmit(values, element);
    // A secret must be shown even if the form was closed meanwhile.
    if (isValidElement(next)) openDialog(next);
    else if (next !== staysOpen && element.isConnected) closeDialog();
  };
  return (
    <Dialog title={title} wide={wide}>
      <Form {...form} onSubmit={submit} onCancel={closeDialog} />
    </Dialog>
  );
}

interface Question {
  title: string;
  message: string;
  submit: string;
  /** What must be typed first, for something that cannot be undone. */
  phrase?: string;
  fields?: ComponentChildren;
}

export function confirm(
  { title, message, submit, phrase, fields }: Question,
  work: (values: Values) => Promise<unknown>,
) {
  const check = async (values: Values) => {
    if (phrase && values.phrase?.trim() !== phrase) throw new Error(`Type ${phrase} to go ahead.`);
    await work(values);
  };
  openDialog(
    <FormDialog title={title} submit={submit} danger onSubmit={check}>
      <p class="soft">{message}</p>
      {fields}
      {phrase && (
        <label class="field">
          <span class="label">Type {phrase} to confirm</span>
          <input name="phrase" autocomplete="off" required />
        </label>
      )}
    </FormDialog>,
  );
}
