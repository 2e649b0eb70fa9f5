import { Link2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import { isTyping, useShortcuts, useWindowEvent } from "../state/use-window-event";
import { looksLikeUrl } from "../text/urls";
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
  // What is pasted beside a field may be a password that missed it, so it never replaces an address.
  useWindowEvent<ClipboardEvent>("paste", (event) => {
    const text = event.clipboardData?.getData("text").trim();
    const isAmongOptions = document.activeElement?.closest(".options") != null;
    if (!text || !looksLikeUrl(text) || value.trim() !== "" || isAmongOptions || isTyping(event)) return;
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
