import { ChartSpline, X } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Link } from "../api/types";
import { destinationText } from "../link/destinations";
import { QrCode, QrDownloads } from "../qr/qr-code";
import { shortName } from "../text/urls";
import { StatusBadge } from "../ui/badge";
import { IconButton } from "../ui/button";
import { CopyButton } from "../ui/copy";
import { OutsideLink } from "../ui/outside-link";

export function Created({ link, statsHref, onClose }: { link: Link; statsHref?: string; onClose?(): void }) {
  const actions = useRef<HTMLDivElement>(null);
  // So that a second Enter copies it.
  useLayoutEffect(() => actions.current?.querySelector("button")?.focus(), [link.short_url]);
  return (
    <section class="created" aria-label="Your short link">
      <QrCode link={link} />
      <div class="created-text">
        <p class="created-name">
          <OutsideLink url={link.short_url} text={shortName(link)} />
          {link.status !== "active" && <StatusBadge status={link.status} />}
        </p>
        <p class="soft clip">{destinationText(link)}</p>
      </div>
      <div ref={actions} class="actions">
        <CopyButton key={link.short_url} text={link.short_url} look="primary" />
        <QrDownloads link={link} />
        {statsHref && (
          <a class="button quiet" href={statsHref}>
            <ChartSpline />
            <span class="wide-only">Stats</span>
          </a>
        )}
      </div>
      {onClose && <IconButton icon={X} label="Hide" onClick={onClose} />}
    </section>
  );
}
