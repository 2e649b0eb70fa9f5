import { call, hasCode, linkUrl, patch } from "../api/client";
import type { AuditEntry, Link, Page } from "../api/types";
import type { Draft } from "./draft";
import { type Conflict, editOf, merge } from "./merge";

/** With conflicts, nothing was saved: `link` is the newest version, and `draft` is the edit carried over to it. */
export interface Outcome {
  link: Link;
  draft: Draft;
  conflicts: Conflict[];
  /** What others did meanwhile, newest first. */
  missed: AuditEntry[];
}

const mostTries = 4;
const mostEntries = 100;

async function catchUp(base: Link, draft: Draft): Promise<Outcome> {
  const link = await call<Link>(linkUrl(base));
  const history = await call<Page<AuditEntry>>(linkUrl(base, "/history", { limit: mostEntries }));
  const missed = history.items.filter(({ time }) => Date.parse(time) > Date.parse(base.updated_at));
  const hasNewPassword = missed.length === mostEntries || missed.some(({ after }) => after?.password);
  return { link, missed, ...merge(base, draft, link, { hasNewPassword }) };
}

/** Saves an edit of `link`, over whatever others have changed since, unless they changed the same fields. */
export async function saveEdit(link: Link, draft: Draft): Promise<Outcome> {
  let state: Outcome = { link, draft, conflicts: [], missed: [] };
  for (let tries = 0; tries < mostTries; tries++) {
    const edit = editOf(state.link, state.draft);
    if (Object.keys(edit).length === 0) return state;
    try {
      return { ...state, link: await patch<"editLink">(linkUrl(link), edit, { ifMatch: state.link.etag }) };
    } catch (failure) {
      if (hasCode(failure, "NOT_FOUND")) throw new Error("This link has left the workspace, so nothing was saved.");
      if (!hasCode(failure, "CHANGED")) throw failure;
    }
    state = await catchUp(state.link, state.draft);
    if (state.conflicts.length > 0) return state;
  }
  throw new Error("Somebody else keeps changing this link, so nothing was saved. Try again in a moment.");
}
