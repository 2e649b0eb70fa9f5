import { ApiError, apiUrl, asError, hasCode, post } from "../../api/client";
import { followJob } from "../../api/follow-job";
import type { Answer, Body, EditReport, Link, LinkFilter } from "../../api/types";
import { type Change, isFor } from "./edits";

/** The links that an edit is for: some rows, or all that a filter matches. */
export type Scope = { links: Link[] } | { filter: LinkFilter };

export interface Outcome extends Omit<EditReport, "dry_run" | "as_of"> {
  as_of?: string;
  /** What ended the edit early. More links may have changed than the counts say. */
  interruption?: Error;
}

export interface RunOptions {
  dryRun?: boolean;
  /** The preview's time, which keeps out the links that were created since. */
  asOf?: string;
  onProgress?(soFar: Outcome): void;
  signal?: AbortSignal;
}

export const nothingYet: Outcome = { matched: 0, changed: 0, failed: 0, errors: [], sample: [] };

const mostPerCall = 1000;

export const inBatches = <T>(items: T[]) =>
  Array.from({ length: Math.ceil(items.length / mostPerCall) }, (_, at) =>
    items.slice(at * mostPerCall, (at + 1) * mostPerCall),
  );

/** One call takes only so many codes, and only one status. */
function callsFor(scope: Scope, edit: Change): Pick<Body<"editLinks">, "codes" | "filter">[] {
  if ("links" in scope) {
    const urls = scope.links.filter(({ status }) => isFor(edit, status)).map(({ short_url }) => short_url);
    return inBatches(urls).map((codes) => ({ codes }));
  }
  const { filter } = scope;
  if (filter.status || !edit.statuses) return [{ filter }];
  return edit.statuses.map((status) => ({ filter: { ...filter, status } }));
}

const sum = (first: Outcome, second: Outcome): Outcome => ({
  matched: first.matched + second.matched,
  changed: first.changed + second.changed,
  failed: first.failed + second.failed,
  errors: [...first.errors, ...second.errors],
  sample: [...first.sample, ...second.sample],
  as_of: first.as_of ?? second.as_of,
  interruption: second.interruption,
});

/** Waits for an edit that the server answered with 202. */
export async function followEdit(id: string, { onProgress, signal }: RunOptions): Promise<Outcome> {
  let soFar = nothingYet;
  const note = (job: Outcome) => {
    soFar = job;
    onProgress?.(job);
  };
  try {
    const job = await followJob<Answer<"getEdit">>(apiUrl(`edits/${encodeURIComponent(id)}`), note, signal);
    return job.state === "failed" ? { ...job, interruption: new ApiError(job.error, job.message) } : job;
  } catch (failure) {
    return { ...soFar, interruption: asError(failure) };
  }
}

async function send(body: Body<"editLinks">, options: RunOptions) {
  const url = apiUrl("urls/edit");
  const { signal } = options;
  if (body.codes) return post<"editLinks">(url, body, { signal });
  const { id } = await post<"editLinks", 202>(url, body, { signal, respondAsync: true });
  return followEdit(id, options);
}

/** Whether a call that failed may still have done some of its work. */
export const isInDoubt = (failure: unknown) => hasCode(failure, "NETWORK") || hasCode(failure, "UNAVAILABLE");

/** Throws only if the server refused the edit, so that nothing has changed. */
export async function runEdit(scope: Scope, edit: Change, options: RunOptions = {}): Promise<Outcome> {
  let outcome: Outcome = { ...nothingYet, as_of: options.asOf };
  for (const links of callsFor(scope, edit)) {
    const body = { ...links, ...edit.request, dry_run: options.dryRun, as_of: outcome.as_of };
    const onProgress = (soFar: Outcome) => options.onProgress?.(sum(outcome, soFar));
    try {
      outcome = sum(outcome, await send(body, { ...options, onProgress }));
    } catch (failure) {
      if (outcome.changed === 0 && !isInDoubt(failure)) throw failure;
      outcome = { ...outcome, interruption: asError(failure) };
    }
    if (outcome.interruption) break;
  }
  return outcome;
}
