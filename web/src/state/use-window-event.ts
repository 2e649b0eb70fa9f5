import { useLayoutEffect, useRef } from "preact/hooks";

export function useWindowEvent<E extends Event>(type: string, handle: (event: E) => void) {
  const latest = useRef(handle);
  latest.current = handle;
  useLayoutEffect(() => {
    const listener = (event: Event) => latest.current(event as E);
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  }, [type]);
}

/** Whether the event is meant for a field or a dialog, and so is no shortcut. */
export const isTyping = (event: Event) =>
  document.querySelector("dialog[open]") !== null ||
  (event.target instanceof Element && event.target.matches("input:not([type=checkbox]), textarea, select"));

export function useShortcuts(actions: Record<string, (event: KeyboardEvent) => void>) {
  useWindowEvent<KeyboardEvent>("keydown", (event) => {
    const action = actions[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || isTyping(event)) return;
    event.preventDefault();
    action(event);
  });
}
