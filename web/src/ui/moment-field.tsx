import { X } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { localMoment } from "../text/dates";
import { IconButton } from "./button";
import { Field, type Labelled } from "./fields";

interface MomentProps extends Labelled {
  /** RFC 3339, or empty. */
  value: string;
  onMoment(time: string): void;
  /** A date alone means the last minute of that day, and not the first. */
  endOfDay?: boolean;
}

function partsOf(value: string) {
  const [date = "", time = ""] = value ? localMoment(new Date(value)).split("T") : [];
  return { value, date, time };
}

/**
 * A date and a time in the viewer's time zone. They are two inputs, because the browser's combined one has no value at
 * all until both are complete.
 */
export function MomentField({ label, hint, value, onMoment, endOfDay }: MomentProps) {
  const [typed, setTyped] = useState(() => partsOf(value));
  const { date, time } = typed.value === value ? typed : partsOf(value);
  const box = useRef<HTMLDivElement>(null);
  const usualTime = endOfDay ? "23:59" : "00:00";
  const set = (newDate: string, newTime: string) => {
    const moment = newDate && (new Date(`${newDate}T${newTime || usualTime}`).toJSON() ?? "");
    setTyped({ value: moment, date: newDate, time: newTime });
    onMoment(moment);
  };
  const onDate = (input: HTMLInputElement) => {
    const isCleared = input.value === "" && !input.validity.badInput;
    set(input.value, isCleared ? "" : time || usualTime);
  };
  const clear = () => {
    // An input that is half filled in has an empty value already, so rendering would leave it as it is.
    for (const input of box.current?.querySelectorAll("input") ?? []) input.value = "";
    set("", "");
    box.current?.querySelector("input")?.focus();
  };
  return (
    <Field label={label} hint={hint}>
      {(ids) => (
        <div ref={box} class="moment">
          <input
            {...ids}
            type="date"
            max="9999-12-30"
            required={time !== ""}
            value={date}
            onInput={(event) => onDate(event.currentTarget)}
          />
          <input
            type="time"
            aria-label={`${label} at`}
            value={time}
            onInput={(event) => set(date, event.currentTarget.value)}
          />
          <IconButton icon={X} label={`Clear “${label}”`} onClick={clear} />
        </div>
      )}
    </Field>
  );
}
