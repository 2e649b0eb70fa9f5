import { CircleAlert, CloudOff, type LucideIcon, RotateCw } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Load } from "../api/use-load";
import { Button } from "./button";

export function Loading({ rows = 4 }: { rows?: number }) {
  return (
    <div class="skeleton" role="status" aria-label="Loading" aria-busy="true">
      {Array.from({ length: rows }, (_, row) => (
        <span key={row} />
      ))}
    </div>
  );
}

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children?: ComponentChildren;
  action?: ComponentChildren;
}

export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div class="empty">
      <span class="empty-icon">
        <Icon />
      </span>
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry(): void }) {
  const again = (
    <Button icon={RotateCw} onClick={retry}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <Empty icon={CloudOff} title="That did not load" action={again}>
        {error.message}
      </Empty>
    </div>
  );
}

/** `children` offer a way out. */
export function Problem({ error, children }: { error: Error | undefined; children?: ComponentChildren }) {
  const element = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    element.current?.scrollIntoView({ block: "nearest" });
  }, [error]);
  if (!error) return null;
  return (
    <p ref={element} class="problem" role="alert">
      <CircleAlert />
      <span>{error.message}</span>
      {children}
    </p>
  );
}

export function Loaded<T>({ load, children }: { load: Load<T>; children(data: T): ComponentChildren }) {
  if (load.error) return <Failure error={load.error} retry={load.reload} />;
  if (load.data === undefined) return <Loading />;
  return (
    <div class="loaded" aria-busy={load.stale}>
      {children(load.data)}
    </div>
  );
}
