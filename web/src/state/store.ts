import { useLayoutEffect, useState } from "preact/hooks";

/** A value that lives outside the tree, for the few things that the whole page shares. */
export function createStore<T>(initial: T) {
  let value = initial;
  const listeners = new Set<(value: T) => void>();
  return {
    get: () => value,
    set(next: T) {
      value = next;
      for (const listener of listeners) listener(next);
    },
    use() {
      const [, setSeen] = useState(value);
      useLayoutEffect(() => {
        setSeen(value);
        listeners.add(setSeen);
        return () => listeners.delete(setSeen);
      }, []);
      return value;
    },
  };
}
