import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Trait } from "../../api/types";
import type { Filters } from "../view/filters";

interface Exploring {
  filters: Filters;
  download(trait: Trait): void;
}

export const ExploringContext = createContext<Exploring | null>(null);

/** What a card lets its reader do. Null in a shared report, which is only for reading. */
export const useExploring = () => useContext(ExploringContext);

/** What a card says when the view has no clicks. */
export const useNoClicks = () =>
  useExploring()?.filters.isFiltered ? "No clicks in this period match the filters." : "No clicks in this period.";
