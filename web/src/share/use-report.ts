import { useEffect, useState } from "preact/hooks";
import { call, ownUrl, type Query, searchOf } from "../api/client";
import type { SharedStats } from "../api/types";
import { useSteadyLoad } from "../api/use-steady-load";
import { useWindowEvent } from "../state/use-window-event";
import { loadFigures } from "../stats/load-figures";
import { usePeriod } from "../stats/view/period";

/** A header holds bytes, so each byte of the text's UTF-8 becomes one character. */
const asHeader = (text: string) => String.fromCharCode(...new TextEncoder().encode(text));

/** The reader's session, if there is one, has no part in it. */
export const askForReport = (token: string, password: string, query: Query = {}, signal?: AbortSignal) =>
  call<SharedStats>(ownUrl(`shared/${encodeURIComponent(token || "none")}/stats`, query), {
    credentials: "omit",
    headers: password ? { "X-Share-Password": asHeader(password) } : {},
    signal,
  });

const refreshEvery = 60_000;

/** Grows each minute while the tab is in view, and when it comes back into view. */
function useRounds() {
  const [round, setRound] = useState(0);
  const next = () => document.hidden || setRound((last) => last + 1);
  useWindowEvent("visibilitychange", next);
  useEffect(() => {
    const timer = setInterval(next, refreshEvery);
    return () => clearInterval(timer);
  }, []);
  return round;
}

export function useReport(token: string, password: string) {
  const { address, period, compares } = usePeriod({ wholeDays: true });
  const load = (signal: AbortSignal) =>
    loadFigures((query) => askForReport(token, password, query, signal), period(), { compares });
  return useSteadyLoad(`${searchOf(address)} ${password}`, load, useRounds());
}
