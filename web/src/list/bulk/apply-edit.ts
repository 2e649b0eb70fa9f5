import { apiUrl, post } from "../../api/client";
import type { Link } from "../../api/types";
import { announceLinksChanged } from "../../state/link-changes";
import { type Edit, isFor } from "./edits";
import { inBatches, type Outcome, type RunOptions, runEdit, type Scope } from "./run-edit";

/** The links as they are now. Those that have left the workspace are left out. */
async function lookUp(links: Link[]) {
  const found: Link[] = [];
  for (const domain of new Set(links.map((link) => link.domain))) {
    for (const batch of inBatches(links.filter((link) => link.domain === domain))) {
      const codes = batch.map(({ short_code }) => short_code);
      const { items } = await post<"lookUpLinks">(apiUrl("lookup", { domain }), { codes });
      for (const [at, item] of items.entries()) {
        if (!("error" in item)) found.push(item);
        else if (item.error === "GONE") found.push({ ...(batch[at] as Link), status: "deleted" });
      }
    }
  }
  return found;
}

async function refreshRows(links: Link[]) {
  const fresh = await lookUp(links).catch(() => []);
  announceLinksChanged(fresh.length === links.length ? fresh : undefined);
}

export interface Applied extends Outcome {
  /** The rows that changed, if it is certain which they are. */
  changedLinks?: Link[];
}

/** Makes the edit, and brings the list up to date however it ends. */
export async function applyEdit(scope: Scope, edit: Edit, options: RunOptions = {}): Promise<Applied> {
  if ("filter" in scope) return runEdit(scope, edit, options).finally(() => announceLinksChanged());
  // Somebody may have banned, deleted or restored one since its row was loaded.
  const links = (await lookUp(scope.links)).filter(({ status }) => isFor(edit, status));
  const outcome = await runEdit({ links }, edit, options).finally(() => refreshRows(scope.links));
  return {
    ...outcome,
    matched: scope.links.length,
    changedLinks: outcome.changed === links.length ? links : undefined,
  };
}
