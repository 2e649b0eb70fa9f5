import { inPlainWords } from "./plain-words";
import type { Answer, Body, Domain, ErrorAnswer, ErrorCode, LinkName, Operation } from "./types";

export type Query = Record<string, string | number | boolean | null | undefined>;

/** One of the API's error codes, or `NETWORK` if nothing answered. */
export type FailureCode = ErrorCode | "NETWORK";

/** A call that failed. Its message is fit to show. */
export class ApiError extends Error {
  constructor(
    readonly code: FailureCode,
    message: string,
    /** With `ALIAS_TAKEN`: the alias is the code of a deleted link that the user can restore. */
    readonly restorable = false,
  ) {
    super(inPlainWords(message));
  }
}

export const hasCode = (failure: unknown, code: FailureCode): failure is ApiError =>
  failure instanceof ApiError && failure.code === code;

export const asError = (failure: unknown) => (failure instanceof Error ? failure : new Error(String(failure)));

/** Sent to the window when a call finds that the session has ended. */
export const signedOutEvent = "linnet:signed-out";

/** Sent to the window when a call finds that the workspace requires a second factor, which the user lacks. */
export const secondFactorMissingEvent = "linnet:second-factor-missing";

let workspace: string | null = null;

export function callInWorkspace(name: string | null) {
  workspace = name;
}

/** Leaves out what is empty. */
export function searchOf(query: Query) {
  const given = Object.entries(query).filter(([, value]) => value != null && value !== "" && value !== false);
  const text = given.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`).join("&");
  return text && `?${text}`;
}

export const apiUrl = (path: string, query: Query = {}) =>
  new URL(`../api/v1/${path}${searchOf({ workspace, ...query })}`, document.baseURI).href;

/** For a call that is about the user or their session, whichever workspace is open. */
export const ownUrl = (path: string, query: Query = {}) => apiUrl(path, { workspace: null, ...query });

export const workspaceUrl = (name: string, rest = "") => ownUrl(`workspaces/${encodeURIComponent(name)}${rest}`);

export const domainUrl = ({ host }: Pick<Domain, "host">, rest = "") =>
  apiUrl(`domains/${encodeURIComponent(host)}${rest}`);

export const linkUrl = (link: Pick<LinkName, "short_code" | "domain">, rest = "", query: Query = {}) =>
  apiUrl(`urls/${encodeURIComponent(link.short_code)}${rest}`, { domain: link.domain, ...query });

export async function call<T>(url: string, init: RequestInit = {}): Promise<T> {
  const headers = { Accept: "application/json", "X-Requested-With": "linnet", ...init.headers };
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new ApiError("NETWORK", "The server cannot be reached. Check your connection and try again.");
  });
  if (response.status === 204) return undefined as T;
  const body = await response.json().catch(() => null);
  if (response.ok && (body !== null || response.status === 202)) return body;
  if (response.status === 401) dispatchEvent(new Event(signedOutEvent));
  const refusal: Partial<ErrorAnswer> | null = body;
  if (refusal?.error === "SECOND_FACTOR_NOT_SET_UP") dispatchEvent(new Event(secondFactorMissingEvent));
  throw new ApiError(
    refusal?.error ?? "UNAVAILABLE",
    refusal?.message ?? `The server's answer (${response.status}) cannot be read. Try again in a moment.`,
    refusal?.restorable,
  );
}

export interface SendOptions {
  signal?: AbortSignal;
  credentials?: RequestCredentials;
  /** A link's `etag`. The call fails with `CHANGED` if the link is no longer that version. */
  ifMatch?: string;
  /** A repeat under the same key gets the link that the first call created. */
  idempotencyKey?: string;
  /** Asks for a 202 at once, with the work done afterwards. */
  respondAsync?: boolean;
}

const headersOf = ({ ifMatch, idempotencyKey, respondAsync }: SendOptions) => ({
  "Content-Type": "application/json",
  ...(ifMatch && { "If-Match": ifMatch }),
  ...(idempotencyKey && { "Idempotency-Key": idempotencyKey }),
  ...(respondAsync && { Prefer: "respond-async" }),
});

/** The caller names the operation, as in `post<"createKey">(url, body)`, which types the body and the answer. */
const sender =
  (method: string) =>
  <Name extends Operation = never, HttpStatus extends number = 200 | 201>(
    url: string,
    body?: Body<Name>,
    options: SendOptions = {},
  ) =>
    call<Answer<Name, HttpStatus>>(url, {
      method,
      body: JSON.stringify(body),
      headers: headersOf(options),
      signal: options.signal,
      credentials: options.credentials,
    });

export const post = sender("POST");
export const patch = sender("PATCH");
export const remove = sender("DELETE");
