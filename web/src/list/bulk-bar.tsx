import { ArchiveRestore, Copy, type LucideIcon, Pause, Play, Tags, Trash2, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { Link } from "../api/types";
import { TagsField } from "../compose/tags-field";
import { canDisable, canEnable, isDeleted, type LinkActions } from "../link/link-actions";
import { useSession } from "../shell/session";
import { useAction } from "../state/use-action";
import { count, plural } from "../text/numbers";
import { Button, IconButton } from "../ui/button";
import { copyText } from "../ui/copy";
import { openDialog } from "../ui/dialog";
import { Segments } from "../ui/fields";
import { FormDialog } from "../ui/form";
import { attempt } from "../ui/toast";

const tagChanges = [
  ["add", "Add"],
  ["remove", "Remove"],
] as const;

function TagDialog({ links, actions }: { links: Link[]; actions: LinkActions }) {
  const [tags, setTags] = useState<string[]>([]);
  const [change, setChange] = useState("add");
  const retag = (old: string[]) =>
    change === "add" ? [...new Set([...old, ...tags])] : old.filter((tag) => !tags.includes(tag));
  const save = async () => {
    if (tags.length === 0) throw new Error("Give at least one tag.");
    await actions.retag(links, retag);
  };
  return (
    <FormDialog title={`Tag ${plural(links.length, "link")}`} submit="Apply" onSubmit={save}>
      <TagsField tags={tags} onChange={setTags} />
      <Segments label="Change" choices={tagChanges} value={change} onChoose={setChange} />
    </FormDialog>
  );
}

interface BulkBarProps {
  selection: Link[];
  all: Link[];
  select(links: Link[]): void;
  actions: LinkActions;
}

export function BulkBar({ selection, all, select, actions }: BulkBarProps) {
  const { can } = useSession();
  const { run, busy } = useAction(async (work: () => unknown) => work());
  const thenClear = (action: (links: Link[]) => Promise<void>) => (links: Link[]) =>
    action(links).then(() => select([]));
  const offer = (label: string, icon: LucideIcon, links: Link[], work: (links: Link[]) => unknown) =>
    links.length > 0 && (
      <Button look="quiet" icon={icon} title={label} disabled={busy} onClick={() => run(() => work(links))}>
        <span class="wide-only">{label}</span>
      </Button>
    );
  const editable = can.edit ? selection : [];
  const alive = editable.filter((link) => !isDeleted(link));
  const copy = (links: Link[]) =>
    attempt(copyText(links.map((link) => link.short_url).join("\n")), `Copied ${plural(links.length, "link")}.`);
  return (
    <section class="bulk-bar" aria-label="Selected links" aria-busy={busy}>
      <IconButton icon={X} label="Clear the selection" onClick={() => select([])} />
      <strong>{count(selection.length)} selected</strong>
      {selection.length < all.length && (
        <button type="button" class="text-button" onClick={() => select(all)}>
          All {count(all.length)}
        </button>
      )}
      <div class="actions">
        {offer("Copy", Copy, selection, copy)}
        {offer("Tag", Tags, alive, (links) => openDialog(<TagDialog links={links} actions={actions} />))}
        {offer("Enable", Play, editable.filter(canEnable), thenClear(actions.enable))}
        {offer("Disable", Pause, editable.filter(canDisable), thenClear(actions.disable))}
        {offer("Restore", ArchiveRestore, editable.filter(isDeleted), thenClear(actions.restore))}
        {offer("Delete", Trash2, alive, thenClear(actions.delete))}
      </div>
    </section>
  );
}
