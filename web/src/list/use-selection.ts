import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Link } from "../api/types";
import { keyOf } from "../link/link-actions";
import { toast } from "../ui/toast";

export interface Selection {
  /** The selected ones among those that are loaded. */
  links: Link[];
  /** Every link that the filters match is selected, loaded or not. */
  isEveryMatch: boolean;
  has(link: Link): boolean;
  /** With `isRange`, the rows between this one and the last one toggled go with it. */
  toggle(link: Link, options: { isRange: boolean }): void;
  selectLoaded(): void;
  selectEveryMatch(): void;
  clear(): void;
}

/** It is cleared whenever `listKey` changes. */
export function useSelection(loaded: Link[], listKey: string): Selection {
  const [chosen, setChosen] = useState<ReadonlySet<string> | "every match">(new Set());
  const lastToggled = useRef<string>();
  const clear = () => {
    lastToggled.current = undefined;
    setChosen(new Set());
  };
  useLayoutEffect(clear, [listKey]);

  const has = (link: Link) => chosen === "every match" || chosen.has(keyOf(link));
  const links = loaded.filter(has);
  const toggle: Selection["toggle"] = (link, { isRange }) => {
    const keys = loaded.map(keyOf);
    const end = keys.indexOf(keyOf(link));
    const earlier = isRange ? keys.indexOf(lastToggled.current ?? "") : -1;
    const start = earlier < 0 ? end : earlier;
    const next = new Set(links.map(keyOf));
    for (const key of keys.slice(Math.min(start, end), Math.max(start, end) + 1)) {
      if (has(link)) next.delete(key);
      else next.add(key);
    }
    lastToggled.current = keyOf(link);
    setChosen(next);
    if (chosen === "every match") toast("Only links that are shown are selected now, and no longer every match.");
  };
  return {
    links,
    isEveryMatch: chosen === "every match",
    has,
    toggle,
    selectLoaded: () => setChosen(new Set(loaded.map(keyOf))),
    selectEveryMatch: () => setChosen("every match"),
    clear,
  };
}
