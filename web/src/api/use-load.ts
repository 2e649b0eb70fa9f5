import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { asError, call } from "./client";

export interface Load<T> {
  data: T | undefined;
  error: Error | undefined;
  /** The data is still that of the key before. */
  stale: boolean;
  /** An answer is awaited, for a new key or after `reload`. */
  busy: boolean;
  reload(): void;
  /** Like `reload`, but it lets a slow answer finish first. */
  refresh(): void;
}

/** Runs `load` whenever `key` changes, and keeps the last data meanwhile so that the page does not flash. */
export function useLoad<T>(key: string | null, load: (signal: AbortSignal) => Promise<T>): Load<T> {
  const [state, setState] = useState<{ key?: string; round?: number; data?: T; error?: Error }>({});
  const [round, setRound] = useState(0);
  const waiting = useRef(false);
  useEffect(() => {
    if (key === null) return;
    const abort = new AbortController();
    const settle = (outcome: { data?: T; error?: Error }) => {
      if (abort.signal.aborted) return;
      waiting.current = false;
      setState({ key, round, ...outcome });
    };
    waiting.current = true;
    load(abort.signal).then(
      (data) => settle({ data }),
      (failure) => settle({ error: asError(failure) }),
    );
    return () => abort.abort();
  }, [key, round]);
  const reload = useCallback(() => {
    setState((last) => (last.error ? {} : last));
    setRound((count) => count + 1);
  }, []);
  const refresh = () => waiting.current || reload();
  const stale = state.key !== key;
  const busy = key !== null && (stale || state.round !== round);
  return { data: state.data, error: stale ? undefined : state.error, stale, busy, reload, refresh };
}

export const useGet = <T>(url: string | null) => useLoad(url, (signal) => call<T>(url as string, { signal }));
