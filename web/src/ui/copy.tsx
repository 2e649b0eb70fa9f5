import { Check, Copy } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { Button, IconButton } from "./button";
import { attempt } from "./toast";

/** The only way on plain http, which has no `navigator.clipboard`. */
function copyBySelecting(text: string) {
  const focused = document.activeElement as HTMLElement | null;
  const area = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "unseen" });
  (document.querySelector("dialog[open]") ?? focused?.parentElement ?? document.body).append(area);
  area.select();
  const copied = document.execCommand("copy");
  area.remove();
  focused?.focus();
  if (!copied) throw new Error("The browser did not allow the copy. Select the text and copy it by hand.");
}

export async function copyText(text: string) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    copyBySelecting(text);
  }
}

/** An icon, unless it has a `look`. */
export function CopyButton({
  text,
  label = "Copy",
  look,
}: {
  text: string;
  label?: string;
  look?: "primary" | "plain";
}) {
  const [copied, setCopied] = useState(false);
  useEffect(() => {
    const timer = copied ? setTimeout(() => setCopied(false), 2000) : undefined;
    return () => clearTimeout(timer);
  }, [copied]);
  const shared = { icon: copied ? Check : Copy, onClick: () => attempt(copyText(text).then(() => setCopied(true))) };
  const words = copied ? "Copied" : label;
  if (!look) return <IconButton {...shared} label={words} />;
  return (
    <Button {...shared} look={look === "primary" ? look : undefined} aria-live="polite">
      {words}
    </Button>
  );
}

export function Copyable({ label, text }: { label: string; text: string }) {
  return (
    <div class="copyable">
      <code>{text}</code>
      <CopyButton text={text} label={`Copy the ${label}`} />
    </div>
  );
}
