// Drafts that outlast the session, and the trip to a sign-on provider. They are in this tab's storage, for one user:
// they go when that user signs out, or when anybody else opens a form here. No password is ever stored.

import type { Link } from "../api/types";
import type { Session } from "../shell/session";
import { tabMemory } from "../state/preferences";
import type { Unanswered } from "./create-once";
import type { Draft } from "./draft";

interface Drafts {
  create: { draft: Draft; unanswered: Unanswered | null };
  /** `link` is the version that the edit began from. */
  edit: { draft: Draft; link: Link };
}

type Shelf = Record<string, unknown>;

const note = "drafts";

export const forgetDrafts = () => tabMemory.remember(note, null);

function shelfOf({ user }: Session["me"]): Shelf {
  const stored = JSON.parse(tabMemory.recall(note) ?? "null");
  if (stored?.user === user.id) return stored.shelf;
  forgetDrafts();
  return {};
}

export const storedDraft = <Form extends keyof Drafts>(me: Session["me"], form: Form) =>
  shelfOf(me)[`${form}.${me.workspace}`] as Drafts[Form] | undefined;

const withoutPassword = (draft: Draft): Draft => ({
  ...draft,
  password: "",
  lostPassword: draft.lostPassword || draft.password !== "",
});

/** Null forgets it. */
export function storeDraft<Form extends keyof Drafts>(me: Session["me"], form: Form, held: Drafts[Form] | null) {
  const safe = held ? { ...held, draft: withoutPassword(held.draft) } : undefined;
  const shelf = { ...shelfOf(me), [`${form}.${me.workspace}`]: safe };
  tabMemory.remember(note, JSON.stringify({ user: me.user.id, shelf }));
}
