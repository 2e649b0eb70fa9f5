import { GitCompareArrows } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { changeQuery, pushQuery } from "../../shell/router";
import { localDate } from "../../text/dates";
import { Button } from "../../ui/button";
import { plainChoices, Segments } from "../../ui/fields";
import { firstDay, type PeriodOptions, usePeriod, usualRange } from "./period";

const limits = { type: "date", required: true, min: "2000-01-01", max: "2999-12-31" } as const;

function faultIn(first: HTMLInputElement, last: HTMLInputElement) {
  if (!first.validity.valid || !last.validity.valid) return "Give two whole dates, from the year 2000 on.";
  return first.value > last.value ? "The first day is after the last." : "";
}

/** The two fields count as one: the period changes whenever they make one, whichever of them was typed last. */
function DateRange({ from, to }: { from: string; to: string }) {
  const box = useRef<HTMLDivElement>(null);
  const fields = () => [...(box.current?.querySelectorAll("input") ?? [])] as [HTMLInputElement, HTMLInputElement];
  const [fault, setFault] = useState("");
  const typed = useRef("");

  // Setting a field while it is typed in would lose the half-typed part, so only Back and the like do that.
  useLayoutEffect(() => {
    if (typed.current === `${from} ${to}`) return;
    typed.current = "";
    const [first, last] = fields();
    first.value = firstDay(from);
    last.value = to;
    setFault("");
  }, [from, to]);

  const apply = () => {
    const [first, last] = fields();
    const found = faultIn(first, last);
    setFault(found);
    if (found) return;
    const period = { from: first.value === firstDay(from) ? from : first.value, to: last.value };
    // Each key that is pressed makes a date, and Back should not go through them all.
    const change = typed.current ? changeQuery : pushQuery;
    typed.current = `${period.from} ${period.to}`;
    change(period);
  };
  return (
    <>
      <div ref={box} class="date-range">
        <input {...limits} aria-label="First day" onChange={apply} />
        <span class="soft">to</span>
        <input {...limits} aria-label="Last day" onChange={apply} />
      </div>
      {fault && (
        <p class="date-range-fault" role="status">
          {fault} The figures are still for the period that the chart names.
        </p>
      )}
    </>
  );
}

export function PeriodPicker(options: PeriodOptions) {
  const { range, ranges, period } = usePeriod(options);
  const { from, to = localDate(new Date()) } = period();
  const choose = (choice: string) => {
    if (choice === range) return;
    if (choice === "custom") pushQuery({ range: null, from: firstDay(from), to });
    else pushQuery({ range: choice !== usualRange && choice, from: null, to: null });
  };
  return (
    <>
      <Segments
        label="Period"
        choices={[...plainChoices(ranges), ["custom", "Custom"]]}
        value={range}
        onChoose={choose}
      />
      {range === "custom" && <DateRange from={from} to={to} />}
    </>
  );
}

export function CompareButton() {
  const { compares } = usePeriod();
  return (
    <Button
      icon={GitCompareArrows}
      title="Compare with the period before"
      aria-pressed={compares}
      onClick={() => pushQuery({ compare: !compares && "previous" })}
    >
      Compare
    </Button>
  );
}
