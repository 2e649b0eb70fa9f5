import { Ellipsis, type LucideIcon } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { useWindowEvent } from "../state/use-window-event";
import { Button, IconButton } from "./button";

export interface MenuItem {
  label: string;
  icon: LucideIcon;
  danger?: boolean;
  run(): unknown;
}

function Items({ label, items, close }: { label: string; items: MenuItem[]; close(refocus: boolean): void }) {
  const list = useRef<HTMLDivElement>(null);
  const buttons = () => [...(list.current?.querySelectorAll("button") ?? [])];
  useLayoutEffect(() => {
    const element = list.current as HTMLDivElement;
    const box = element.getBoundingClientRect();
    element.classList.toggle("above", box.bottom > innerHeight && box.top > box.height + 48);
    element.classList.toggle("rightward", box.left < 0);
    buttons()[0]?.focus({ preventScroll: true });
  }, []);
  useWindowEvent("pointerdown", (event) => list.current?.parentElement?.contains(event.target as Node) || close(false));
  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation();
    if (event.key === "Escape" || event.key === "Tab") close(true);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    buttons()
      .at((buttons().indexOf(event.target as HTMLButtonElement) + step) % items.length)
      ?.focus();
  };
  const choose = (item: MenuItem) => {
    close(true);
    item.run();
  };
  return (
    <div ref={list} class="menu-items" role="menu" aria-label={label} onKeyDown={onKeyDown}>
      {items.map((item) => (
        <button key={item.label} type="button" role="menuitem" data-danger={item.danger} onClick={() => choose(item)}>
          <item.icon />
          {item.label}
        </button>
      ))}
    </div>
  );
}

/** With an `icon`, the label is written on the button. */
export function Menu({ label, icon, items }: { label: string; icon?: LucideIcon; items: (MenuItem | false)[] }) {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);
  const offered = items.filter((item) => item !== false);
  const opener = { "aria-haspopup": "menu", "aria-expanded": open, onClick: () => setOpen(!open) } as const;
  const close = (refocus: boolean) => {
    setOpen(false);
    if (refocus) root.current?.querySelector("button")?.focus();
  };
  if (offered.length === 0) return null;
  return (
    <div ref={root} class="menu">
      {icon ? (
        <Button icon={icon} {...opener}>
          {label}
        </Button>
      ) : (
        <IconButton icon={Ellipsis} label={label} {...opener} />
      )}
      {open && <Items label={label} items={offered} close={close} />}
    </div>
  );
}
