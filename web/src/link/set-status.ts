import { isHeld } from "../admin/lift-ban";
import { call, hasCode, linkUrl, patch } from "../api/client";
import type { Link } from "../api/types";
import { announceLinksChanged } from "../state/link-changes";
import { shortName } from "../text/urls";

/** An admin's change of status also lifts a ban or a quarantine, which must not happen to one that they have not seen. */
export async function setStatus(seen: Link, status: "active" | "disabled") {
  const send = ({ etag }: Link) => patch<"editLink">(linkUrl(seen), { status }, { ifMatch: etag });
  try {
    return await send(seen);
  } catch (failure) {
    if (!hasCode(failure, "CHANGED")) throw failure;
  }
  const latest = await call<Link>(linkUrl(seen));
  if (!isHeld(latest.status)) return send(latest);
  announceLinksChanged([latest]);
  throw new Error(`${shortName(latest)} was ${latest.status} meanwhile, and stays so.`);
}
