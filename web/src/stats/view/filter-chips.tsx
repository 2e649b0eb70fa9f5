import { X } from "lucide-preact";
import { useRef } from "preact/hooks";
import type { Trait } from "../../api/types";
import { pushQuery } from "../../shell/router";
import { IconButton } from "../../ui/button";
import { traits, valueName } from "../traits";
import { filterTraits, parameterOf, useFilters } from "./filters";

/** With `withTag`, the tag that the page is narrowed to is among them. */
export function FilterChips({ withTag }: { withTag?: boolean }) {
  const { valuesOf, toggle } = useFilters();
  const bar = useRef<HTMLElement>(null);
  const shown: Trait[] = withTag ? ["tags", ...filterTraits] : filterTraits;
  const chips = shown.flatMap((trait) => valuesOf(trait).map((value, at) => ({ trait, value, isFirst: at === 0 })));
  if (chips.length === 0) return null;

  // The button that was pressed is about to go, and a keyboard would lose its place.
  const keepFocus = () => bar.current?.closest("main")?.focus({ preventScroll: true });
  const remove = (trait: Trait, value: string) => {
    keepFocus();
    toggle(trait, value);
  };
  const clear = () => {
    keepFocus();
    pushQuery(Object.fromEntries(shown.map((trait) => [parameterOf(trait), null])));
  };
  return (
    <section ref={bar} class="filter-chips" aria-label="Filters">
      {chips.map(({ trait, value, isFirst }) => (
        <span key={`${trait} ${value}`} class="filter-chip">
          <span class="soft">{isFirst ? traits[trait].one : "or"}</span>{" "}
          <span class="clip" title={valueName(trait, value)}>
            {valueName(trait, value)}
          </span>
          <IconButton
            icon={X}
            label={`Remove the filter ${traits[trait].one}: ${valueName(trait, value)}`}
            onClick={() => remove(trait, value)}
          />
        </span>
      ))}
      {chips.length > 1 && (
        <button type="button" class="text-button" onClick={clear}>
          Clear all
        </button>
      )}
    </section>
  );
}
