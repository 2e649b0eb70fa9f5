import type { ComponentChildren, InputHTMLAttributes, SelectHTMLAttributes, TextareaHTMLAttributes } from "preact";
import { useId } from "preact/hooks";

export interface Labelled {
  label: string;
  hint?: ComponentChildren;
}

interface Ids {
  id: string;
  "aria-describedby"?: string;
}

export function Field({ label, hint, children }: Labelled & { children(ids: Ids): ComponentChildren }) {
  const id = useId();
  return (
    <div class="field">
      <label class="label" for={id}>
        {label}
      </label>
      {children({ id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p class="hint" id={`${id}-hint`}>
          {hint}
        </p>
      )}
    </div>
  );
}

/** For addresses and codes, which a phone must not correct. */
export const verbatim = { autocomplete: "off", autocapitalize: "off", spellcheck: false } as const;

type TextProps = Labelled & InputHTMLAttributes<HTMLInputElement> & { onText?(text: string): void };

export function TextField({ label, hint, onText, ...native }: TextProps) {
  return (
    <Field label={label} hint={hint}>
      {(ids) => <input {...ids} onInput={(event) => onText?.(event.currentTarget.value)} {...native} />}
    </Field>
  );
}

type TextAreaProps = Labelled & TextareaHTMLAttributes<HTMLTextAreaElement> & { onText(text: string): void };

export function TextAreaField({ label, hint, onText, ...native }: TextAreaProps) {
  return (
    <Field label={label} hint={hint}>
      {(ids) => <textarea {...ids} onInput={(event) => onText(event.currentTarget.value)} {...native} />}
    </Field>
  );
}

export function NewPasswordField({ label = "Password", required = true }) {
  return (
    <TextField
      label={label}
      hint="At least 8 characters."
      name="password"
      type="password"
      autocomplete="new-password"
      minLength={8}
      required={required}
    />
  );
}

export type Choices<Value extends string = string> = readonly (readonly [value: Value, label: string])[];

/** A form gives every value as text. This finds the choice that the text stands for, with its narrower type. */
export const chosen = <Value extends string>(choices: Choices<Value>, text: string | undefined) =>
  choices.find(([value]) => value === text)?.[0];

export const plainChoices = (values: readonly string[]): Choices => values.map((value) => [value, value]);

type SelectProps = SelectHTMLAttributes<HTMLSelectElement> & {
  choices: Choices;
  /** For a form that reads the value when it is sent. */
  initial?: string;
  onChoose?(value: string): void;
};

export function Select({ choices, initial, onChoose, ...native }: SelectProps) {
  return (
    <select onChange={(event) => onChoose?.(event.currentTarget.value)} {...native}>
      {choices.map(([value, label]) => (
        <option key={value} value={value} selected={value === initial || undefined}>
          {label}
        </option>
      ))}
    </select>
  );
}

export function SelectField({ label, hint, ...select }: Labelled & SelectProps) {
  return (
    <Field label={label} hint={hint}>
      {(ids) => <Select {...ids} {...select} />}
    </Field>
  );
}

type CheckProps = Labelled & InputHTMLAttributes<HTMLInputElement> & { onCheck?(checked: boolean): void };

export function Checkbox({ label, hint, onCheck, ...native }: CheckProps) {
  return (
    <label class="check">
      <input type="checkbox" onChange={(event) => onCheck?.(event.currentTarget.checked)} {...native} />
      <span>
        {label}
        {hint && <span class="hint">{hint}</span>}
      </span>
    </label>
  );
}

export function Segments({
  label,
  choices,
  value,
  onChoose,
}: {
  label: string;
  choices: Choices;
  value: string;
  onChoose(value: string): void;
}) {
  return (
    <fieldset class="segments" aria-label={label}>
      {choices.map(([choice, text]) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChoose(choice)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}
