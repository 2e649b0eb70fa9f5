import { ArchiveRestore, Pause, Pencil, Play, QrCode, Trash2 } from "lucide-preact";
import { asError, linkUrl, patch, post, remove } from "../api/client";
import type { Body, Link, LinkName } from "../api/types";
import { EditDialog } from "../compose/edit-dialog";
import { QrDialog } from "../qr/qr-code";
import { plural } from "../text/numbers";
import { openDialog } from "../ui/dialog";
import type { MenuItem } from "../ui/menu";
import { toast } from "../ui/toast";

export const keyOf = (link: Pick<LinkName, "domain" | "short_code">) => `${link.domain}/${link.short_code}`;

export const isDeleted = (link: Link) => link.status === "deleted";
export const canEnable = (link: Link) => link.status === "disabled";
export const canDisable = (link: Link) => !["disabled", "deleted", "quarantined", "banned"].includes(link.status);

/** A few at a time, so that a large selection leaves connections for the rest of the page. */
async function changeEach(links: Link[], change: (link: Link) => Promise<Link>) {
  const changed: Link[] = [];
  const failures: Error[] = [];
  const waiting = links.values();
  const work = async () => {
    for (const link of waiting) {
      await change(link).then(
        (result) => changed.push(result),
        (failure) => failures.push(asError(failure)),
      );
    }
  };
  await Promise.all([work(), work(), work()]);
  return { changed, failures };
}

/** What can be done to one link or many. Each says how it went in a toast, and gives `onChanged` the results. */
export function linkActions(onChanged: (links: Link[]) => void) {
  const apply = async (
    links: Link[],
    done: string,
    change: (link: Link) => Promise<Link>,
    undo?: (links: Link[]) => unknown,
  ) => {
    const { changed, failures } = await changeEach(links, change);
    onChanged(changed);
    const [failure] = failures;
    const sentences = [
      changed.length > 0 && `${done} ${plural(changed.length, "link")}.`,
      failure && `${plural(failures.length, "link")} did not change: ${failure.message}`,
    ];
    toast(sentences.filter(Boolean).join(" "), {
      failed: failure !== undefined,
      undo: undo && changed.length > 0 ? () => undo(changed) : undefined,
    });
  };
  const edit = (fields: (link: Link) => Body<"editLink">) => (link: Link) =>
    patch<"editLink">(linkUrl(link), fields(link));
  const deleteOne = (link: Link) => remove(linkUrl(link)).then((): Link => ({ ...link, status: "deleted" }));
  const restore = (links: Link[]) => apply(links, "Restored", (link) => post<"restoreLink">(linkUrl(link, "/restore")));
  return {
    restore,
    delete: (links: Link[]) => apply(links, "Deleted", deleteOne, restore),
    enable: (links: Link[]) =>
      apply(
        links,
        "Enabled",
        edit(() => ({ status: "active" })),
      ),
    disable: (links: Link[]) =>
      apply(
        links,
        "Disabled",
        edit(() => ({ status: "disabled" })),
      ),
    retag: (links: Link[], tags: (old: string[]) => string[]) =>
      apply(
        links,
        "Changed the tags of",
        edit((link) => ({ tags: tags(link.tags) })),
      ),
    edit: (link: Link) => openDialog(<EditDialog link={link} onSaved={(saved) => onChanged([saved])} />),
    showQr: (link: Link) => openDialog(<QrDialog link={link} />),
  };
}

export type LinkActions = ReturnType<typeof linkActions>;

export function stateItems(link: Link, actions: LinkActions): (MenuItem | false)[] {
  return [
    canEnable(link) && { label: "Enable", icon: Play, run: () => actions.enable([link]) },
    canDisable(link) && { label: "Disable", icon: Pause, run: () => actions.disable([link]) },
    isDeleted(link)
      ? { label: "Restore", icon: ArchiveRestore, run: () => actions.restore([link]) }
      : { label: "Delete", icon: Trash2, danger: true, run: () => actions.delete([link]) },
  ];
}

export function rowItems(link: Link, actions: LinkActions, mayEdit: boolean): (MenuItem | false)[] {
  return [
    mayEdit && !isDeleted(link) && { label: "Edit", icon: Pencil, run: () => actions.edit(link) },
    { label: "QR code", icon: QrCode, run: () => actions.showQr(link) },
    ...(mayEdit ? stateItems(link, actions) : []),
  ];
}
