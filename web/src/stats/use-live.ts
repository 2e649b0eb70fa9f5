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
}

const tick = 2500;
/** A click reaches the figures after it reaches the stream, and on a busy server well after. */
const ticksThatRefresh = [1, 2, 4, 8];

function listen(url: string, update: (edit: (live: Live) => Partial<Live>) => void) {
  let source: EventSource;
  let fresh: Click[] = [];
  let ticksSinceClick = Number.POSITIVE_INFINITY;
  let ticks = 0;
  const connect = () => {
    source = new EventSource(url);
    source.onopen = () => update(() => ({ connected: true }));
    source.onerror = () => update(() => ({ connected: false }));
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
    if (ticksThatRefresh.includes(++ticksSinceClick)) update(({ round }) => ({ round: round + 1 }));
  }, tick);
  return () => {
    source.close();
    clearInterval(drawing);
    clearInterval(refreshing);
  };
}

/** A hidden tab gives up its stream, since a browser has only six connections for all tabs of a host. */
export function useLive(url: string): Live {
  const blank = { connected: false, clicks: [], round: 0 };
  const [live, setLive] = useState<Live>(blank);
  const [hidden, setHidden] = useState(document.hidden);
  const update = (edit: (live: Live) => Partial<Live>) => setLive((last) => ({ ...last, ...edit(last) }));
  useWindowEvent("visibilitychange", () => {
    setHidden(document.hidden);
    if (!document.hidden) update(({ round }) => ({ round: round + 1 }));
  });
  useEffect(() => setLive(blank), [url]);
  useEffect(() => (hidden ? undefined : listen(url, update)), [url, hidden]);
  return live;
}
