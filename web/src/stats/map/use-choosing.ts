import type { Trait } from "../../api/types";
import { useExploring } from "../cards/exploring";

/** Gives the attributes that let a click on a shape filter by it. For a keyboard, the list beside the map does that. */
export function useChoosing(trait: Trait) {
  const filters = useExploring()?.filters;
  return (value: string) =>
    filters && {
      "data-choosable": true,
      // The second half of a double click would undo the first.
      onClick: (click: MouseEvent) => click.detail < 2 && filters.toggle(trait, value),
    };
}
