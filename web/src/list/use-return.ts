// Coming back to the list loads as many rows as it had, so that they are fresh, and then finds the same place among
// them. The place is a row and not a height, since links may have been added above it meanwhile.

import { useLayoutEffect, useMemo } from "preact/hooks";
import { leavingEvent, takeReturn, usePlace } from "../shell/router";
import { tabMemory } from "../state/preferences";
import { useWindowEvent } from "../state/use-window-event";
import { currentRow, rowElements } from "./row-elements";

interface Position {
  /** The call that fills the list, which has its workspace, filters and order. */
  url: string;
  rowCount: number;
  scrollY: number;
  /** The first row in the window and its distance from the top, unless the list's head was in view. */
  anchor?: { key?: string; top: number };
  focusedKey?: string;
}

const slot = "list-positions";
const mostKept = 10;

const recallPositions = (): Position[] => JSON.parse(tabMemory.recall(slot) ?? "[]");

function rememberPosition(url: string) {
  const rows = rowElements();
  const first = rows.find((row) => row.getBoundingClientRect().top >= 0);
  const position: Position = { url, rowCount: rows.length, scrollY, focusedKey: currentRow()?.dataset.link };
  if (first && first !== rows[0]) position.anchor = { key: first.dataset.link, top: first.getBoundingClientRect().top };
  const others = recallPositions().filter((other) => other.url !== url);
  tabMemory.remember(slot, JSON.stringify([position, ...others].slice(0, mostKept)));
}

function goTo({ scrollY, anchor, focusedKey }: Position) {
  const rowOf = (key?: string) => rowElements().find((row) => row.dataset.link === key);
  const anchorRow = rowOf(anchor?.key);
  if (anchor && anchorRow) scrollBy(0, anchorRow.getBoundingClientRect().top - anchor.top);
  else scrollTo(0, scrollY);
  rowOf(focusedKey)?.querySelector("a")?.focus({ preventScroll: true });
}

/** Where the user left this list, if they have just come back to it. */
export function useLastPosition(url: string) {
  const place = usePlace();
  return useMemo(() => (takeReturn() ? recallPositions().find((each) => each.url === url) : undefined), [place]);
}

/** Goes to `last` once the rows are shown, and notes the position when the user leaves. */
export function useReturn(url: string, last: Position | undefined, isShown: boolean) {
  useLayoutEffect(() => {
    history.scrollRestoration = "manual";
  }, [usePlace()]);
  useLayoutEffect(() => {
    if (last && isShown) goTo(last);
  }, [last, isShown]);
  const leave = () => isShown && rememberPosition(url);
  useWindowEvent(leavingEvent, leave);
  useWindowEvent("pagehide", leave);
}
