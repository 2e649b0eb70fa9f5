import type { Link } from "../api/types";
import { shortName } from "../text/urls";
import { CopyButton } from "../ui/copy";
import { OutsideLink } from "../ui/outside-link";
import { fieldLabel } from "./field-words";

/** A short URL ends in its code, which may have several segments. The server may be under a path. */
function aliasUrl({ short_url, short_code }: Link, alias: string) {
  const base = short_url.split("/").slice(0, -short_code.split("/").length);
  return [...base, ...alias.split("/").map(encodeURIComponent)].join("/");
}

function Alias({ url }: { url: string }) {
  const name = shortName({ short_url: url });
  return (
    <span class="link-alias">
      <OutsideLink url={url} text={name} />
      <CopyButton text={url} label={`Copy ${name}`} />
    </span>
  );
}

/** The fields that most links lack, and that are too long for the line of facts. */
export function LinkDetails({ link }: { link: Link }) {
  const details = Object.entries({
    aliases: link.aliases.length > 0 && link.aliases.map((alias) => <Alias key={alias} url={aliasUrl(link, alias)} />),
    expired_url: link.expired_url && <OutsideLink url={link.expired_url} />,
    external_id: link.external_id,
  }).filter(([, shown]) => shown);
  if (details.length === 0) return null;
  return (
    <dl class="link-details">
      {details.map(([name, shown]) => [<dt key={name}>{fieldLabel(name)}</dt>, <dd key={`${name} value`}>{shown}</dd>])}
    </dl>
  );
}
