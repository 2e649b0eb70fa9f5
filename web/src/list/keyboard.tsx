import type { Link } from "../api/types";
import { deleteLink, editLink, isDeleted, keyOf, showQr } from "../link/link-actions";
import { useShortcuts } from "../state/use-window-event";
import { copyText } from "../ui/copy";
import { Dialog, openDialog } from "../ui/dialog";
import { attempt } from "../ui/toast";
import type { BulkActions } from "./bulk/use-bulk-actions";
import { currentRow, rowElements } from "./row-elements";
import type { Selection } from "./use-selection";

const meanings = {
  n: "Shorten a link, or just paste one",
  "/": "Search",
  j: "Next link",
  k: "Previous link",
  Enter: "Open it",
  c: "Copy it",
  e: "Edit it",
  q: "Show its QR code",
  x: "Select it",
  "Shift+x": "Select up to it",
  Delete: "Delete the selected links, or else it",
  Esc: "Clear the selection",
  "?": "Show this list",
};

export const showShortcuts = () =>
  openDialog(
    <Dialog title="Keyboard shortcuts">
      <dl class="shortcuts">
        {Object.entries(meanings).map(([key, meaning]) => (
          <div key={key}>
            <dt>{meaning}</dt>
            <dd>
              <kbd>{key}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>,
  );

interface List {
  links: Link[];
  mayEdit: boolean;
  selection: Selection;
  bulk: BulkActions;
}

/** The current row is the one with the focus, so that these keys, Tab and screen readers all agree. */
export function useListKeys({ links, mayEdit, selection, bulk }: List) {
  const move = (step: number) => () => {
    const rows = rowElements();
    const row = currentRow();
    rows[row ? rows.indexOf(row) + step : 0]?.querySelector("a")?.focus();
  };
  const onCurrent = (act: (link: Link) => unknown) => () => {
    const link = links.find((each) => keyOf(each) === currentRow()?.dataset.link);
    if (link) act(link);
  };
  const onEditable = (act: (link: Link) => unknown) => onCurrent((link) => mayEdit && !isDeleted(link) && act(link));
  const select = (event: KeyboardEvent) => onCurrent((link) => selection.toggle(link, { isRange: event.shiftKey }))();
  const remove = (event: KeyboardEvent) => {
    // A key that is held down would go on from the selection to the current row.
    if (event.repeat) return;
    if (selection.links.length > 0) bulk.delete?.();
    else onEditable(deleteLink)();
  };
  useShortcuts({
    j: move(1),
    k: move(-1),
    c: onCurrent((link) => attempt(copyText(link.short_url), "Copied")),
    q: onCurrent(showQr),
    x: select,
    X: select,
    e: onEditable(editLink),
    Delete: remove,
    Escape: selection.clear,
    "?": showShortcuts,
  });
}
