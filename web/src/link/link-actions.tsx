// What can be done to one link. Each action says how it went, and announces the link's new version to the whole app.

import { ArchiveRestore, CopyPlus, FolderInput, Pause, Pencil, Play, QrCode, Trash2 } from "lucide-preact";
import { hasCode, linkUrl, post, remove } from "../api/client";
import type { Link, LinkName } from "../api/types";
import { EditDialog } from "../compose/edit-dialog";
import { QrDialog } from "../qr/qr-code";
import type { Session } from "../shell/session";
import { announceLinksChanged } from "../state/link-changes";
import { shortName } from "../text/urls";
import { openDialog } from "../ui/dialog";
import type { MenuItem } from "../ui/menu";
import { attempt, toast } from "../ui/toast";
import { DuplicateDialog } from "./duplicate-dialog";
import { statusCaveat } from "./field-words";
import { canMove, MoveDialog } from "./move-dialog";
import { setStatus } from "./set-status";

export const keyOf = (link: Pick<LinkName, "domain" | "short_code">) => `${link.domain}/${link.short_code}`;

export const isDeleted = (link: Link) => link.status === "deleted";
const canEnable = (link: Link) => link.status === "disabled";
const canDisable = (link: Link) => !["disabled", "deleted", "quarantined", "banned"].includes(link.status);
const canDuplicate = (link: Link) => !["deleted", "quarantined", "banned"].includes(link.status);

function report(work: Promise<Link>, say: (changed: Link) => void) {
  return attempt(
    work.then((changed) => {
      announceLinksChanged([changed]);
      say(changed);
    }),
  );
}

const restoreLink = (link: Link) =>
  report(post<"restoreLink">(linkUrl(link, "/restore")), (now) =>
    toast(`Restored ${shortName(now)}.${statusCaveat(now)}`),
  );

const enableLink = (link: Link) =>
  report(setStatus(link, "active"), (now) => toast(`Enabled ${shortName(now)}.${statusCaveat(now)}`));

const disableLink = (link: Link) => report(setStatus(link, "disabled"), (now) => toast(`Disabled ${shortName(now)}.`));

export function deleteLink(link: Link) {
  let words = `Deleted ${shortName(link)}.`;
  const deleted = remove(linkUrl(link))
    .catch((failure) => {
      if (!hasCode(failure, "GONE")) throw failure;
      words = `${shortName(link)} was deleted already.`;
    })
    .then((): Link => ({ ...link, status: "deleted" }));
  return report(deleted, () => toast(words, { undo: () => restoreLink(link) }));
}

export const editLink = (link: Link) => openDialog(<EditDialog link={link} />);

export const showQr = (link: Link) => openDialog(<QrDialog link={link} />);

/** The items that a row's menu and the link's page share. They are for those who may edit. */
export function changeItems(link: Link, session: Session): (MenuItem | false)[] {
  return [
    canDuplicate(link) && {
      label: "Duplicate",
      icon: CopyPlus,
      run: () => openDialog(<DuplicateDialog link={link} />),
    },
    canMove(link, session) && {
      label: "Move to another workspace",
      icon: FolderInput,
      run: () => openDialog(<MoveDialog link={link} />),
    },
    canEnable(link) && { label: "Enable", icon: Play, run: () => enableLink(link) },
    canDisable(link) && { label: "Disable", icon: Pause, run: () => disableLink(link) },
    isDeleted(link)
      ? { label: "Restore", icon: ArchiveRestore, run: () => restoreLink(link) }
      : { label: "Delete", icon: Trash2, danger: true, run: () => deleteLink(link) },
  ];
}

export function rowMenu(link: Link, session: Session): (MenuItem | false)[] {
  const mayEdit = session.can.edit;
  return [
    mayEdit && !isDeleted(link) && { label: "Edit", icon: Pencil, run: () => editLink(link) },
    { label: "QR code", icon: QrCode, run: () => showQr(link) },
    ...(mayEdit ? changeItems(link, session) : []),
  ];
}
