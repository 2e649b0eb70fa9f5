import { Plus } from "lucide-preact";
import type { ComponentChildren, VNode } from "preact";
import type { Pages } from "../api/use-pages";
import { Button } from "../ui/button";
import { openDialog } from "../ui/dialog";
import { Page } from "../ui/page";
import { Paged } from "../ui/paged";

export function AddButton({ label, dialog }: { label: string; dialog: VNode }) {
  return (
    <Button look="primary" icon={Plus} onClick={() => openDialog(dialog)}>
      {label}
    </Button>
  );
}

interface RecordsProps<T> {
  title: string;
  about: ComponentChildren;
  actions?: ComponentChildren;
  pages: Pages<T>;
  empty: ComponentChildren;
  below?: ComponentChildren;
  children(item: T): ComponentChildren;
}

/** A screen that is one list. */
export function RecordsPage<T>({ pages, empty, below, children, ...page }: RecordsProps<T>) {
  return (
    <Page {...page}>
      <div class="card">
        <Paged pages={pages} empty={empty}>
          {children}
        </Paged>
      </div>
      {below}
    </Page>
  );
}
