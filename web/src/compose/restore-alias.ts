import { linkUrl, post } from "../api/client";
import { destinationText } from "../link/destinations";
import { statusCaveat } from "../link/field-words";
import { announceLinksChanged } from "../state/link-changes";
import { abridged, shortName } from "../text/urls";
import { toast } from "../ui/toast";
import type { Name } from "./draft";

/** Brings back the deleted link of this name, and says where it leads, which need not be where the form's would. */
export async function restoreAlias({ alias, domain }: Name) {
  const link = await post<"restoreLink">(linkUrl({ short_code: alias.trim(), domain }, "/restore"));
  const outcome = statusCaveat(link) || ` As before, it leads to ${abridged(destinationText(link))}.`;
  toast(`Restored ${shortName(link)}.${outcome}`);
  announceLinksChanged([link]);
  return link;
}
