// A filtered card lists only the values that were chosen. This dialog lists the others too, so that a filter can get
// a second value.

import { ListFilter } from "lucide-preact";
import { useState } from "preact/hooks";
import { call } from "../../api/client";
import type { BreakdownItem, Stats, Trait } from "../../api/types";
import { useLoad } from "../../api/use-load";
import { pushQuery } from "../../shell/router";
import { timeZone } from "../../text/dates";
import { count } from "../../text/numbers";
import { Button } from "../../ui/button";
import { openDialog } from "../../ui/dialog";
import { SelectField, TextField, verbatim } from "../../ui/fields";
import { FormDialog } from "../../ui/form";
import { Loaded } from "../../ui/states";
import { CityCredit } from "../cards/city-credit";
import type { Subject } from "../subject";
import { traits, valueLabel, valueName } from "../traits";
import { canFilterBy, filterTraits, mostValues, parameterOf, tooManyValues, useFilters } from "./filters";
import { usePeriod } from "./period";

const mostListed = 100;

interface ValuesProps {
  trait: Trait;
  items: BreakdownItem[];
  search: string;
  chosen: string[];
  onChoose(values: string[]): void;
}

function Values({ trait, items, search, chosen, onChoose }: ValuesProps) {
  const [chosenAtFirst] = useState(chosen);
  const clicks = new Map(items.map((item) => [item.value, item.clicks]));
  const wanted = search.trim().toLowerCase();
  const found = [...new Set([...chosenAtFirst, ...clicks.keys()])]
    .filter((value) => canFilterBy(trait, value) || chosenAtFirst.includes(value))
    .filter((value) => `${valueName(trait, value)} ${value}`.toLowerCase().includes(wanted));
  const toggle = (value: string) =>
    onChoose(chosen.includes(value) ? chosen.filter((other) => other !== value) : [...chosen, value]);
  if (found.length === 0)
    return <p class="nothing">{wanted ? "No value matches." : "No click in this view has one."}</p>;
  return (
    <>
      {found.slice(0, mostListed).map((value) => (
        <label key={value}>
          <input type="checkbox" checked={chosen.includes(value)} onChange={() => toggle(value)} />
          <span class="clip">{valueLabel(trait, value)}</span> <span class="hint">{count(clicks.get(value) ?? 0)}</span>
        </label>
      ))}
      {found.length > mostListed && <p class="hint">Search to see the other {count(found.length - mostListed)}.</p>}
    </>
  );
}

function FilterDialog({ subject }: { subject: Subject }) {
  const filters = useFilters();
  const { period } = usePeriod();
  const [trait, setTrait] = useState<Trait>(
    filterTraits.find((each) => filters.valuesOf(each).length > 0) ?? "countries",
  );
  const [draft, setDraft] = useState(filters.query);
  const [search, setSearch] = useState("");
  const parameter = parameterOf(trait);
  const others = { ...draft, [parameter]: null };
  const load = useLoad(subject.statsUrl(others), (signal) =>
    call<Stats>(subject.statsUrl({ ...others, ...period(), interval: "month", tz: timeZone }), { signal }),
  );
  const apply = async () => {
    if (Object.values(draft).flat().length > mostValues) throw new Error(tooManyValues);
    pushQuery(draft);
  };
  const choices = filterTraits.map((each) => {
    const size = draft[parameterOf(each)]?.length;
    return [each, size ? `${traits[each].one} (${size})` : traits[each].one] as const;
  });
  const choose = (choice: string) => {
    setTrait(choice as Trait);
    setSearch("");
  };
  return (
    <FormDialog title="Filter the clicks" submit="Apply" onSubmit={apply}>
      <div class="columns narrow">
        <SelectField label="Filter by" choices={choices} value={trait} onChoose={choose} />
        <TextField label="Search" type="search" {...verbatim} value={search} onText={setSearch} />
      </div>
      <fieldset class="filter-values" aria-label={traits[trait].many}>
        <Loaded load={{ ...load, data: load.stale ? undefined : load.data }}>
          {(stats) => (
            <Values
              key={trait}
              trait={trait}
              items={stats[trait]}
              search={search}
              chosen={draft[parameter] ?? []}
              onChoose={(values) => setDraft({ ...draft, [parameter]: values })}
            />
          )}
        </Loaded>
      </fieldset>
      <p class="hint">
        A click counts if it has one of the chosen values of every filter.{" "}
        {(trait === "regions" || trait === "cities") && <CityCredit />}
      </p>
    </FormDialog>
  );
}

export function FilterButton({ subject }: { subject: Subject }) {
  return (
    <Button icon={ListFilter} onClick={() => openDialog(<FilterDialog subject={subject} />)}>
      Filter
    </Button>
  );
}
