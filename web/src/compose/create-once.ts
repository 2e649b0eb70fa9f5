// A create whose answer is lost may or may not have made a link. So each create has an idempotency key, and the next
// try for the same destination has the same one: the server then answers with the first link, and makes no second.

import { useRef } from "preact/hooks";
import { type FailureCode, hasCode, linkUrl, patch } from "../api/client";
import type { Link } from "../api/types";
import { announceLinksChanged } from "../state/link-changes";

/** A create that was sent, with no word yet of how it went. */
export interface Unanswered {
  key: string;
  target: string;
}

const alreadyCreated =
  "Your earlier try did create a link, without these last changes. Edit that one, or try again to get another.";

const leaveItOpen: FailureCode[] = ["NETWORK", "UNAVAILABLE", "INTERNAL"];

// `crypto.randomUUID` is missing on plain http.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** `onUnanswered` lets a form store the key with its draft, and `stored` gives it back. */
export function useCreateOnce(stored: Unanswered | null = null, onUnanswered?: (now: Unanswered | null) => void) {
  const unanswered = useRef(stored);
  const firstPassword = useRef<string>();
  const note = (now: Unanswered | null) => {
    unanswered.current = now;
    onUnanswered?.(now);
  };
  return async ({ target, password }: { target: string; password?: string }, send: (key: string) => Promise<Link>) => {
    const earlier = unanswered.current?.target === target ? unanswered.current : null;
    const current = earlier ?? { key: newKey(), target };
    if (!earlier) firstPassword.current = password;
    note(current);
    try {
      let link = await send(current.key);
      // The server does not tell two tries apart by their passwords.
      if (password && password !== firstPassword.current) link = await patch<"editLink">(linkUrl(link), { password });
      note(null);
      return link;
    } catch (failure) {
      if (hasCode(failure, "IDEMPOTENCY_MISMATCH")) {
        note(null);
        announceLinksChanged();
        throw new Error(alreadyCreated);
      }
      // A refusal of this try says nothing about an earlier one.
      if (!earlier && !leaveItOpen.some((code) => hasCode(failure, code))) note(null);
      throw failure;
    }
  };
}
