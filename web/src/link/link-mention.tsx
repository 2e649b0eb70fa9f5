import type { Query } from "../api/client";
import type { LinkName } from "../api/types";
import { linkHref } from "../shell/router";
import { shortName } from "../text/urls";

interface MentionProps {
  link: LinkName;
  detail?: string | null;
  /** The period and filters that the link's page is to open with. */
  view?: Query;
}

/** A link's name in a log or a ranking. One that has left the workspace has no destination here, and no page. */
export function LinkMention({ link, detail, view }: MentionProps) {
  if (link.long_url === "") {
    return (
      <>
        {shortName(link)} <span class="soft">(no longer in this workspace)</span>
      </>
    );
  }
  return (
    <a href={linkHref(link, view)}>
      {shortName(link)}
      {detail && <span class="soft"> {detail}</span>}
    </a>
  );
}
