import type { ComponentChildren } from "preact";
import { useEffect } from "preact/hooks";

export function useTitle(title: string) {
  useEffect(() => {
    document.title = `${title} · Linnet`;
  }, [title]);
}

interface Headed {
  title: string;
  actions?: ComponentChildren;
  children: ComponentChildren;
}

export function Page({ title, about, actions, children }: Headed & { about?: ComponentChildren }) {
  useTitle(title);
  return (
    <div class="page">
      <div class="page-head">
        <div>
          <h1>{title}</h1>
          {about && <p class="soft">{about}</p>}
        </div>
        {actions && <div class="actions">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

export function Card({ title, actions, children }: Headed) {
  return (
    <section class="card" aria-label={title}>
      <div class="card-head">
        <h2>{title}</h2>
        {actions}
      </div>
      {children}
    </section>
  );
}
