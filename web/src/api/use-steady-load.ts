import { useEffect, useRef } from "preact/hooks";
import { type FailureCode, hasCode } from "./client";
import { type Load, useLoad } from "./use-load";

export interface SteadyLoad<T> extends Load<T> {
  /** When the data was loaded, if a later try has failed. */
  outdatedSince: Date | undefined;
}

const passingFailures: FailureCode[] = ["NETWORK", "UNAVAILABLE", "RATE_LIMITED", "INTERNAL"];
const isPassing = (error: Error | undefined) => passingFailures.some((code) => hasCode(error, code));

const longestPause = 10_000;

interface Outcome<T> {
  key?: string | null;
  data?: T;
  loadedAt?: Date;
  error?: Error;
}

/**
 * Like `useLoad`, for what stays on the screen and is loaded again each time that `round` changes. While the server is
 * away, it keeps the data that it has for this key, and tries again until the server is back.
 */
export function useSteadyLoad<T>(
  key: string | null,
  load: (signal: AbortSignal) => Promise<T>,
  round = 0,
): SteadyLoad<T> {
  const latest = useLoad(key, load);
  const shown = useRef<Outcome<T>>({});
  if (latest.error) {
    const isKept = isPassing(latest.error) && shown.current.key === key;
    shown.current = { ...(isKept && shown.current), key, error: latest.error };
  } else if (!latest.stale && latest.data !== shown.current.data) {
    shown.current = { key, data: latest.data, loadedAt: new Date() };
  }

  const failures = useRef(0);
  useEffect(() => {
    if (!isPassing(latest.error)) return;
    const timer = setTimeout(latest.reload, Math.min(1000 * 2 ** failures.current++, longestPause));
    return () => clearTimeout(timer);
  }, [latest.error]);
  useEffect(() => {
    if (latest.data !== undefined) failures.current = 0;
  }, [latest.data]);

  // A round that comes while an answer is awaited may be newer than that answer, so it waits for its turn.
  const served = useRef(round);
  useEffect(() => {
    if (latest.busy || served.current === round) return;
    served.current = round;
    latest.reload();
  }, [round, latest.busy]);

  const { data, loadedAt } = shown.current;
  const stale = shown.current.key !== key;
  const error = stale ? undefined : shown.current.error;
  return { ...latest, data, stale, error: data === undefined ? error : undefined, outdatedSince: error && loadedAt };
}
