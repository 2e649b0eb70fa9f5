import { useRef, useState } from "preact/hooks";
import type { Link } from "../api/types";
import { linkHref } from "../shell/router";
import { useLinksChanged } from "../state/link-changes";
import { useWindowEvent } from "../state/use-window-event";
import { currentVersion } from "./create-once";
import { Created } from "./created";

/** The new link's card, which shows the link as it is now, and nothing while it is deleted or in another workspace. */
export function FollowedCard({ created, onClose }: { created: Link; onClose(): void }) {
  const [link, setLink] = useState<Link | null>(created);
  const latestRead = useRef(0);
  const read = async () => {
    const serial = ++latestRead.current;
    const now = await currentVersion(created).catch(() => link);
    if (serial === latestRead.current) setLink(now);
  };
  useLinksChanged(read);
  // It may have been changed in another tab.
  useWindowEvent("focus", read);
  // Hidden and not removed, since a card that appears takes the focus.
  return (
    <div hidden={link === null}>
      <Created link={link ?? created} statsHref={linkHref(created)} onClose={onClose} />
    </div>
  );
}
