import { apiUrl, call, linkUrl, post } from "../api/client";
import type { Answer } from "../api/types";
import { destinationText } from "../link/destinations";
import { statusCaveat } from "../link/field-words";
import { announceLinksChanged } from "../state/link-changes";
import { abridged, shortName } from "../text/urls";
import { toast } from "../ui/toast";

export const aliasCheckUrl = (alias: string, domain: string) =>
  apiUrl(`aliases/${encodeURIComponent(alias)}`, { domain });

/** A refused create says that one of its names can be restored, but not which. */
async function firstRestorable(names: string[], domain: string) {
  for (const name of names) {
    if ((await call<Answer<"checkAlias">>(aliasCheckUrl(name, domain))).restorable) return name;
  }
  throw new Error("That link is no longer deleted. Look for it in the list.");
}

/** Brings back the deleted link that has one of these names, and says where it leads. */
export async function restoreAlias(names: string[], domain: string) {
  const name = await firstRestorable(names, domain);
  const link = await post<"restoreLink">(linkUrl({ short_code: name, domain }, "/restore"));
  const outcome = statusCaveat(link) || ` As before, it leads to ${abridged(destinationText(link))}.`;
  toast(`Restored ${shortName(link)}.${outcome}`);
  announceLinksChanged([link]);
  return { name, link };
}
