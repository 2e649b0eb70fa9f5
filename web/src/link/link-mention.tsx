import type { LinkName } from "../api/types";
import { linkHref } from "../shell/router";
import { shortName } from "../text/urls";

/** A link's name in a log or a ranking. One that has left the workspace has no destination here, and no page. */
export function LinkMention({ link, detail }: { link: LinkName; detail?: string | null }) {
  if (link.long_url === "") {
    return (
      <>
        {shortName(link)} <span class="soft">(no longer in this workspace)</span>
      </>
    );
  }
  return (
    <a href={linkHref(link)}>
      {shortName(link)}
      {detail && <span class="soft"> {detail}</span>}
    </a>
  );
}
