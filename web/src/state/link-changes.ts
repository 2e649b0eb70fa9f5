import { useWindowEvent } from "./use-window-event";

const type = "linnet:links-changed";

/** Tells whatever shows a link that it may have been edited, deleted or restored. */
export const announceLinksChanged = () => dispatchEvent(new Event(type));

export const useLinksChanged = (handle: () => void) => useWindowEvent(type, handle);
