import { CircleAlert, CircleCheck, LoaderCircle, X } from "lucide-preact";
import { useEffect } from "preact/hooks";
import { asError } from "../api/client";
import { createStore } from "../state/store";
import { IconButton } from "./button";

interface Toast {
  text: string;
  failed?: boolean;
  /** It is about work that is under way, and stays until that has ended. */
  busy?: boolean;
  undo?: () => unknown;
}

const current = createStore<Toast | null>(null);
const dismiss = () => current.set(null);

export const toast = (text: string, more: Omit<Toast, "text"> = {}) => current.set({ text, ...more });

/** Says that `work` is under way, once it has taken long enough for the user to wonder. */
export function whileBusy<T>(text: string, work: Promise<T>) {
  const shown = { text, busy: true };
  const timer = setTimeout(() => current.set(shown), 600);
  return work.finally(() => {
    clearTimeout(timer);
    if (current.get() === shown) dismiss();
  });
}

/** For work that has no form to show its failure in. */
export const attempt = (work: Promise<unknown>, success?: string) =>
  work.then(
    () => success && toast(success),
    (failure) => toast(asError(failure).message, { failed: true }),
  );

function ToastIcon({ failed, busy }: Toast) {
  if (busy) return <LoaderCircle class="spin" />;
  return failed ? <CircleAlert /> : <CircleCheck />;
}

export function Toasts() {
  const shown = current.use();
  useEffect(() => {
    // A newer toast is there for a frame before this timer is cleared.
    const expire = () => current.get() === shown && dismiss();
    const timer = shown && !shown.failed && !shown.busy ? setTimeout(expire, shown.undo ? 15_000 : 5000) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);
  const undo = () => {
    dismiss();
    shown?.undo?.();
  };
  return (
    <div class="toasts" role="status">
      {shown && (
        <div class="toast">
          <ToastIcon {...shown} />
          <span>{shown.text}</span>
          {shown.undo && (
            <button type="button" class="undo" onClick={undo}>
              Undo
            </button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
