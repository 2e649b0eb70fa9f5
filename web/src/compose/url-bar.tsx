import { Link2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { isTyping, useShortcuts, useWindowEvent } from "../state/use-window-event";
import { Button } from "../ui/button";
import { verbatim } from "../ui/fields";

interface UrlBarProps {
  value: string;
  onText(text: string): void;
  busy: boolean;
  children?: ComponentChildren;
}

export function UrlBar({ value, onText, busy, children }: UrlBarProps) {
  const input = useRef<HTMLInputElement>(null);
  useShortcuts({ n: () => input.current?.focus() });
  useWindowEvent<ClipboardEvent>("paste", (event) => {
    const text = event.clipboardData?.getData("text").trim();
    if (!text || isTyping(event)) return;
    event.preventDefault();
    onText(text);
    input.current?.focus();
  });
  return (
    <div class="url-bar">
      <Link2 />
      <input
        ref={input}
        {...verbatim}
        aria-label="Long URL"
        placeholder="Paste a long URL"
        inputMode="url"
        enterkeyhint="go"
        required
        value={value}
        onInput={(event) => onText(event.currentTarget.value)}
      />
      {children}
      <Button type="submit" look="accent" busy={busy}>
        Shorten
      </Button>
    </div>
  );
}
