import {
  ArchiveRestore,
  CalendarClock,
  Copy,
  type LucideIcon,
  Pause,
  Play,
  Replace,
  Tags,
  Trash2,
  X,
} from "lucide-preact";
import { useSession } from "../../shell/session";
import { count, plural } from "../../text/numbers";
import { Button, IconButton } from "../../ui/button";
import { copyText } from "../../ui/copy";
import { Menu } from "../../ui/menu";
import { attempt } from "../../ui/toast";
import type { Selection } from "../use-selection";
import type { BulkActions } from "./use-bulk-actions";

interface BulkBarProps {
  selection: Selection;
  bulk: BulkActions;
  /** How many rows the list has. */
  loaded: number;
  hasMore: boolean;
  isFiltered: boolean;
  /** How many links match, once that is known. */
  total: number | undefined;
}

function Extent({ selection, loaded, hasMore, isFiltered, total }: BulkBarProps) {
  const { can } = useSession();
  const all = `All ${total === undefined ? "" : `${count(total)} `}${isFiltered ? "that match" : "links"}`;
  if (selection.isEveryMatch) return <strong>Selected: {all}</strong>;
  return (
    <>
      <strong>{count(selection.links.length)} selected</strong>
      {selection.links.length < loaded && (
        <button type="button" class="text-button" onClick={selection.selectLoaded}>
          {hasMore ? `The ${count(loaded)} shown` : `All ${count(loaded)}`}
        </button>
      )}
      {hasMore && can.edit && (
        <button type="button" class="text-button" onClick={selection.selectEveryMatch}>
          {all}
        </button>
      )}
    </>
  );
}

export function BulkBar(props: BulkBarProps) {
  const { selection, bulk } = props;
  const { links } = selection;
  const offer = (label: string, icon: LucideIcon, run: (() => unknown) | undefined) =>
    run && (
      <Button look="quiet" icon={icon} title={label} disabled={bulk.busy} onClick={run}>
        <span class="wide-only">{label}</span>
      </Button>
    );
  const item = (label: string, icon: LucideIcon, run: (() => unknown) | undefined) =>
    run !== undefined && { label, icon, run };
  const copy = () =>
    attempt(copyText(links.map((link) => link.short_url).join("\n")), `Copied ${plural(links.length, "link")}.`);
  return (
    <section class="bulk-bar" aria-label="Selected links" aria-busy={bulk.busy}>
      <IconButton icon={X} label="Clear the selection" onClick={selection.clear} />
      <Extent {...props} />
      <div class="actions">
        {!selection.isEveryMatch && offer("Copy", Copy, copy)}
        {offer("Tag", Tags, bulk.tag)}
        {offer("Enable", Play, bulk.enable)}
        {offer("Disable", Pause, bulk.disable)}
        {offer("Restore", ArchiveRestore, bulk.restore)}
        {offer("Delete", Trash2, bulk.delete)}
        <Menu
          label="More changes"
          items={[
            item("Set the expiry", CalendarClock, bulk.expire),
            item("Replace a host", Replace, bulk.replaceHost),
          ]}
        />
      </div>
    </section>
  );
}
