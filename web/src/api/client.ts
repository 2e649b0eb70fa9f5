import { inPlainWords } from "./plain-words";
import type { Answer, Body, Domain, ErrorAnswer, ErrorCode, LinkName, Operation } from "./types";

/** A list stands for a parameter that is repeated. */
export type Query = Record<string, string | number | boolean | null | undefined | readonly string[]>;

/** One of the API's error codes, or `NETWORK` if nothing answered. */
export type FailureCode = ErrorCode | "NETWORK";

/** A call that failed. Its message is fit to show. */
export class ApiError extends Error {
  /** With `ALIAS_TAKEN`: the alias is the code of a deleted link that the user can restore. */
  readonly restorable: boolean;
  /** With `NOT_ANSWERABLE`: the instant from which the stored clicks can answer the question. */
  readonly answerableFrom: string | undefined;

  constructor(
    readonly code: FailureCode,
    message: string,
    details: Partial<ErrorAnswer> | null = null,
  ) {
    super(inPlainWords(message));
    this.restorable = details?.restorable ?? false;
    this.answerableFrom = details?.answerable_from;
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
  const given = Object.entries(query)
    .flatMap(([name, values]) => [values].flat().map((value) => [name, value] as const))
    .filter(([, value]) => value != null && value !== "" && value !== false);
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

function failureOf({ status }: Response, refusal: Partial<ErrorAnswer> | null) {
  if (status === 401) dispatchEvent(new Event(signedOutEvent));
  if (refusal?.error === "SECOND_FACTOR_NOT_SET_UP") dispatchEvent(new Event(secondFactorMissingEvent));
  return new ApiError(
    refusal?.error ?? "UNAVAILABLE",
    refusal?.message ?? `The server's answer (${status}) cannot be read. Try again in a moment.`,
    refusal,
  );
}

/** A successful response, whose body is still to be read. Anything else is thrown as an `ApiError`. */
export async function request(url: string, init: RequestInit = {}) {
  const headers = { Accept: "application/json", "X-Requested-With": "linnet", ...init.headers };
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new ApiError("NETWORK", "The server cannot be reached. Check your connection and try again.");
  });
  if (!response.ok) throw failureOf(response, await response.json().catch(() => null));
  return response;
}

export async function call<T>(url: string, init: RequestInit = {}): Promise<T> {
  const response = await request(url, init);
  if (response.status === 204) return undefined as T;
  const body = await response.json().catch(() => null);
  if (body === null && response.status !== 202) throw failureOf(response, null);
  return body;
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
