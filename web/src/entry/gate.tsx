import type { ComponentChildren } from "preact";
import { ThemeSwitch } from "../shell/theme";
import { useTitle } from "../ui/page";

interface GateProps {
  title: string;
  about?: string;
  wide?: boolean;
  footer?: ComponentChildren;
  children?: ComponentChildren;
}

/** The frame of every screen that needs no session. */
export function Gate({ title, about, wide, footer, children }: GateProps) {
  useTitle(title);
  return (
    <div class={wide ? "gate wide" : "gate"}>
      <main class="stack">
        <span class="bird" />
        <div>
          <h1>{title}</h1>
          {about && <p class="soft">{about}</p>}
        </div>
        {children}
      </main>
      <footer>
        <span>Linnet</span>
        {footer}
        <ThemeSwitch />
      </footer>
    </div>
  );
}
