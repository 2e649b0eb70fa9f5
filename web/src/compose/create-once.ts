// A create whose answer is lost may or may not have made a link. So each create has an idempotency key, and the next
// try for the same destination has the same one: the server then answers with the first link, and makes no second.

import { useRef } from "preact/hooks";
import { call, type FailureCode, hasCode, linkUrl, patch } from "../api/client";
import type { Link } from "../api/types";
import { announceLinksChanged } from "../state/link-changes";

/** A create that was sent, with no word yet of how it went. */
export interface Unanswered {
  key: string;
  target: string;
}

interface Create {
  target: string;
  password?: string;
  /** Such a caller cannot read the link afterwards. */
  isAnonymous?: boolean;
}

const alreadyCreated =
  "Your earlier try did create a link, without these last changes. Edit that one, or try again to get another.";

const leaveItOpen: FailureCode[] = ["NETWORK", "UNAVAILABLE", "INTERNAL"];

// `crypto.randomUUID` is missing on plain http.
const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** Null if the link has been deleted, or has left the workspace. */
export const currentVersion = (link: Link) =>
  call<Link>(linkUrl(link)).then(
    (now) => (now.workspace === link.workspace ? now : null),
    (failure) => (hasCode(failure, "GONE") || hasCode(failure, "NOT_FOUND") ? null : Promise.reject(failure)),
  );

/** `onUnanswered` lets a form store the key with its draft, and `stored` gives it back. */
export function useCreateOnce(stored: Unanswered | null = null, onUnanswered?: (now: Unanswered | null) => void) {
  const unanswered = useRef(stored);
  const firstPassword = useRef<string>();
  const note = (now: Unanswered | null) => {
    unanswered.current = now;
    onUnanswered?.(now);
  };

  async function tryFirst({ target, password }: Create, send: (key: string) => Promise<Link>) {
    const key = newKey();
    firstPassword.current = password;
    note({ key, target });
    try {
      return await send(key);
    } catch (failure) {
      if (!leaveItOpen.some((code) => hasCode(failure, code))) note(null);
      throw failure;
    }
  }

  /** Null if the first try's link is no longer there. A refusal of this try says nothing about that one. */
  async function tryAgain({ password, isAnonymous }: Create, sent: Promise<Link>) {
    const answer = await sent.catch((failure) => {
      if (!hasCode(failure, "IDEMPOTENCY_MISMATCH")) throw failure;
      note(null);
      announceLinksChanged();
      throw new Error(alreadyCreated);
    });
    // The server repeats its first answer, whatever has happened to the link since.
    const link = isAnonymous ? answer : await currentVersion(answer);
    // It also does not tell two tries apart by their passwords.
    const hasOtherPassword = link && password && password !== firstPassword.current;
    return hasOtherPassword ? patch<"editLink">(linkUrl(link), { password }) : link;
  }

  return async (create: Create, send: (key: string) => Promise<Link>) => {
    const earlier = unanswered.current;
    const found = earlier?.target === create.target ? await tryAgain(create, send(earlier.key)) : null;
    const link = found ?? (await tryFirst(create, send));
    note(null);
    return link;
  };
}
