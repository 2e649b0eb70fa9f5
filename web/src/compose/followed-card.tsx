import { useRef, useState } from "preact/hooks";
import { call, hasCode, linkUrl } from "../api/client";
import type { Link } from "../api/types";
import { linkHref } from "../shell/router";
import { useLinksChanged } from "../state/link-changes";
import { useWindowEvent } from "../state/use-window-event";
import { Created } from "./created";

/** The new link's card, which shows the link as it is now, and nothing while it is deleted or in another workspace. */
export function FollowedCard({ created, onClose }: { created: Link; onClose(): void }) {
  const [link, setLink] = useState(created);
  const [isGone, setGone] = useState(false);
  const latestRead = useRef(0);
  const read = async () => {
    const serial = ++latestRead.current;
    try {
      const now = await call<Link>(linkUrl(created));
      if (serial !== latestRead.current) return;
      if (now.workspace !== created.workspace) return onClose();
      setLink(now);
      setGone(false);
    } catch (failure) {
      if (serial === latestRead.current && (hasCode(failure, "GONE") || hasCode(failure, "NOT_FOUND"))) setGone(true);
    }
  };
  useLinksChanged(read);
  // It may have been changed in another tab.
  useWindowEvent("focus", read);
  // Hidden and not removed, since a card that appears takes the focus.
  return (
    <div hidden={isGone}>
      <Created link={link} statsHref={linkHref(link)} onClose={onClose} />
    </div>
  );
}
