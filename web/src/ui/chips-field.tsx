import { X } from "lucide-preact";
import { Field, type Labelled, verbatim } from "./fields";

interface ChipsProps extends Labelled {
  values: string[];
  onChange(values: string[]): void;
  suggestions?: readonly string[];
  placeholder?: string;
}

/** A list of words. Enter, a comma or leaving the field ends one. */
export function ChipsField({ label, hint, values, onChange, suggestions = [], placeholder }: ChipsProps) {
  const take = (input: HTMLInputElement) => {
    const typed = input.value
      .split(",")
      .map((word) => word.trim())
      .filter(Boolean);
    input.value = "";
    if (typed.length > 0) onChange([...new Set([...values, ...typed])]);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const input = event.currentTarget as HTMLInputElement;
    if (event.isComposing) return;
    if (event.key === "Backspace" && input.value === "") onChange(values.slice(0, -1));
    if (event.key === "," || (event.key === "Enter" && input.value !== "")) {
      event.preventDefault();
      take(input);
    }
  };
  return (
    <Field label={label} hint={hint}>
      {(ids) => (
        <div class="chips">
          {values.map((value) => (
            <span key={value} class="tag">
              <span class="clip">{value}</span>
              <button
                type="button"
                aria-label={`Remove ${value}`}
                onClick={() => onChange(values.filter((other) => other !== value))}
              >
                <X />
              </button>
            </span>
          ))}
          <input
            key="input"
            {...ids}
            {...verbatim}
            list={`${ids.id}-list`}
            placeholder={values.length > 0 ? "" : placeholder}
            onKeyDown={onKeyDown}
            onBlur={(event) => take(event.currentTarget)}
          />
          <datalist id={`${ids.id}-list`}>
            {suggestions
              .filter((word) => !values.includes(word))
              .map((word) => (
                <option key={word} value={word} />
              ))}
          </datalist>
        </div>
      )}
    </Field>
  );
}
