import type { Link } from "../api/types";
import { destinationText } from "../link/destinations";
import { featuresOf } from "../link/features";
import { keyOf, rowMenu } from "../link/link-actions";
import { TagLinks } from "../link/tag-links";
import { linkHref } from "../shell/router";
import { useSession } from "../shell/session";
import { shortCount } from "../text/numbers";
import { shortName } from "../text/urls";
import { StatusBadge } from "../ui/badge";
import { CopyButton } from "../ui/copy";
import { Menu } from "../ui/menu";
import { Monogram } from "../ui/monogram";
import { Ago } from "../ui/time";
import { Sparkline } from "./sparkline";

interface LinkRowProps {
  link: Link;
  trend: number[] | null | undefined;
  selected: boolean;
  onToggle(options: { isRange: boolean }): void;
}

export function LinkRow({ link, trend, selected, onToggle }: LinkRowProps) {
  const session = useSession();
  const name = shortName(link);
  const target = destinationText(link);
  const prefix = name.endsWith(link.short_code) ? name.slice(0, -link.short_code.length) : "";
  return (
    <li class="link-row" data-link={keyOf(link)} data-selected={selected} data-status={link.status}>
      <label class="link-pick">
        <Monogram name={target.split("/")[0] ?? ""} />
        <input
          type="checkbox"
          aria-label={`Select ${name}`}
          checked={selected}
          onClick={(event) => onToggle({ isRange: event.shiftKey })}
        />
      </label>
      <div class="link-text">
        <div class="link-line">
          <a class="link-name" href={linkHref(link)} aria-label={name}>
            <span class="link-host clip">{prefix}</span>
            <span class="clip">{name.slice(prefix.length)}</span>
          </a>
          <CopyButton text={link.short_url} label={`Copy ${name}`} />
          {link.status !== "active" && <StatusBadge status={link.status} />}
          {featuresOf(link).map(({ icon: Icon, text }) => (
            <span key={text} class="link-feature" role="img" aria-label={text} title={text}>
              <Icon />
            </span>
          ))}
        </div>
        <p class="link-about clip">
          {link.title && <bdi class="link-title">{link.title}</bdi>}
          {target}
        </p>
      </div>
      <TagLinks tags={link.tags} most={2} />
      <Sparkline counts={trend} />
      <p class="link-clicks">
        <strong>{link.clicks === null ? "–" : shortCount(link.clicks)}</strong>{" "}
        <span>{link.clicks === 1 ? "click" : "clicks"}</span>
      </p>
      <Ago time={link.created_at} />
      <Menu label={`Actions for ${name}`} items={rowMenu(link, session)} />
    </li>
  );
}
