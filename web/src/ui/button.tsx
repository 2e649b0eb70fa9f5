import { LoaderCircle, type LucideIcon } from "lucide-preact";
import type { ButtonHTMLAttributes } from "preact";

type Native = Omit<ButtonHTMLAttributes<HTMLButtonElement>, "icon">;

interface ButtonProps extends Native {
  look?: "primary" | "accent" | "danger" | "quiet";
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ look, icon: Icon, busy, children, ...native }: ButtonProps) {
  return (
    <button type="button" class={`button ${look ?? ""}`} aria-busy={busy} {...native}>
      {busy ? <LoaderCircle class="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ icon: Icon, label, ...native }: Native & { icon: LucideIcon; label: string }) {
  return (
    <button type="button" class="icon-button" aria-label={label} title={label} {...native}>
      <Icon />
    </button>
  );
}
