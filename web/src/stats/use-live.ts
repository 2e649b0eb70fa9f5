import { useEffect, useState } from "preact/hooks";
import type { Click } from "../api/types";
import { useWindowEvent } from "../state/use-window-event";

export const mostClicksShown = 8;

export interface Live {
  connected: boolean;
  /** Newest first. */
  clicks: Click[];
  /** Grows when the figures may have changed. */
  round: number;
  /** Grows when the stream may have missed something, as it does until it connects. */
  gaps: number;
}

type Update = (edit: (live: Live) => Partial<Live>) => void;

const tick = 2500;
/** A click reaches the figures after it reaches the stream, and on a busy server well after. */
const ticksThatRefresh = [1, 2, 4, 8];

const nextRound = ({ round }: Live) => ({ round: round + 1 });
const afterGap = (live: Live) => ({ ...nextRound(live), gaps: live.gaps + 1 });

function listen(url: string, update: Update) {
  let source: EventSource;
  let fresh: Click[] = [];
  let ticksSinceClick = Number.POSITIVE_INFINITY;
  let ticks = 0;
  let hasJustOpened = false;
  const connect = () => {
    source = new EventSource(url);
    source.onopen = () => {
      hasJustOpened = true;
      update(() => ({ connected: true }));
    };
    // Asking for the figures shows why: the server may be away, or the session over.
    source.onerror = () => update((live) => ({ connected: false, ...(live.connected && nextRound(live)) }));
    source.onmessage = ({ data }) => {
      fresh = [JSON.parse(data), ...fresh].slice(0, mostClicksShown);
      ticksSinceClick = 0;
    };
  };
  connect();
  // A busy stream brings thousands a second, far more than is worth drawing.
  const drawing = setInterval(() => {
    const arrived = fresh.splice(0);
    if (arrived.length > 0) update(({ clicks }) => ({ clicks: [...arrived, ...clicks].slice(0, mostClicksShown) }));
  }, 250);
  const refreshing = setInterval(() => {
    // A browser reconnects by itself, unless the answer was an error such as a proxy's 502.
    if (++ticks % 4 === 0 && source.readyState === EventSource.CLOSED) connect();
    if (ticksThatRefresh.includes(++ticksSinceClick)) update(nextRound);
    if (hasJustOpened) update(afterGap);
    hasJustOpened = false;
  }, tick);
  return () => {
    source.close();
    clearInterval(drawing);
    clearInterval(refreshing);
  };
}

/**
 * A hidden tab gives up its stream, since a browser has only six connections for all tabs of a host. `startOver` is for
 * when the stored clicks may have changed in another way, such as by being erased.
 */
export function useLive(url: string) {
  const [live, setLive] = useState<Live>({ connected: false, clicks: [], round: 0, gaps: 0 });
  const [hidden, setHidden] = useState(document.hidden);
  const update: Update = (edit) => setLive((last) => ({ ...last, ...edit(last) }));
  useWindowEvent("visibilitychange", () => {
    setHidden(document.hidden);
    if (!document.hidden) update(afterGap);
  });
  useEffect(() => update(() => ({ connected: false, clicks: [] })), [url]);
  useEffect(() => (hidden ? undefined : listen(url, update)), [url, hidden]);
  return { ...live, startOver: () => update((last) => ({ ...afterGap(last), clicks: [] })) };
}
