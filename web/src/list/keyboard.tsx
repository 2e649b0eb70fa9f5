import type { Link } from "../api/types";
import { isDeleted, keyOf, type LinkActions } from "../link/link-actions";
import { useShortcuts } from "../state/use-window-event";
import { copyText } from "../ui/copy";
import { Dialog, openDialog } from "../ui/dialog";
import { attempt } from "../ui/toast";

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
  Delete: "Delete it",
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
  actions: LinkActions;
  mayEdit: boolean;
  toggle(link: Link): void;
  clear(): void;
}

/** The current row is the one with the focus, so that these keys, Tab and screen readers all agree. */
export function useListKeys({ links, actions, mayEdit, toggle, clear }: List) {
  const currentRow = () => document.activeElement?.closest<HTMLElement>("[data-link]");
  const move = (step: number) => () => {
    const rows = [...document.querySelectorAll<HTMLElement>("[data-link]")];
    const row = currentRow();
    rows[row ? rows.indexOf(row) + step : 0]?.querySelector("a")?.focus();
  };
  const onCurrent = (act: (link: Link) => unknown) => () => {
    const link = links.find((each) => keyOf(each) === currentRow()?.dataset.link);
    if (link) act(link);
  };
  const onEditable = (act: (link: Link) => unknown) => onCurrent((link) => mayEdit && !isDeleted(link) && act(link));
  useShortcuts({
    j: move(1),
    k: move(-1),
    c: onCurrent((link) => attempt(copyText(link.short_url), "Copied")),
    q: onCurrent(actions.showQr),
    x: onCurrent(toggle),
    e: onEditable(actions.edit),
    Delete: onEditable((link) => actions.delete([link])),
    Escape: clear,
    "?": showShortcuts,
  });
}
