// Each status call makes the server ask DNS and fetch from the domain, and a workspace may have hundreds of domains.
// So the calls take turns, and none starts while the tab is hidden.

type Work = () => Promise<unknown>;

/** Runs `width` pieces of work at a time. Each keeps its place for `rest` milliseconds after it has ended. */
function queue(width: number, rest: number) {
  const waiting = new Set<Work>();
  let running = 0;
  const release = () => {
    running--;
    advance();
  };
  function advance() {
    for (const work of waiting) {
      if (running === width || document.hidden) return;
      waiting.delete(work);
      running++;
      work().finally(() => setTimeout(release, rest));
    }
  }
  document.addEventListener("visibilitychange", advance);
  return (work: Work, signal: AbortSignal) => {
    waiting.add(work);
    signal.addEventListener("abort", () => waiting.delete(work));
    advance();
  };
}

/** With one refresh beside them, that leaves two of a browser's six connections for what the user does. */
export const queueFirstLook = queue(3, 0);

export const queueRefresh = queue(1, 1000);
