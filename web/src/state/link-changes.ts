import type { Link } from "../api/types";
import { useWindowEvent } from "./use-window-event";

const type = "linnet:links-changed";

/** Tells whatever shows a link about these new versions. Without them, any link may have changed. */
export const announceLinksChanged = (links?: Link[]) => dispatchEvent(new CustomEvent(type, { detail: links }));

export const useLinksChanged = (handle: (links: Link[] | null) => void) =>
  useWindowEvent<CustomEvent<Link[] | null>>(type, (event) => handle(event.detail));
