export type Query = Record<string, string | number | boolean | null | undefined>;

/** A call that failed. `code` is the API's, or `NETWORK` if nothing answered. */
export class ApiError extends Error {
  constructor(
    readonly code: string,
    message: string,
    readonly body: Record<string, unknown> = {},
  ) {
    super(message);
  }
}

export const hasCode = (failure: unknown, code: string): failure is ApiError =>
  failure instanceof ApiError && failure.code === code;

export const asError = (failure: unknown) => (failure instanceof Error ? failure : new Error(String(failure)));

/** Sent to the window when a call finds that the session has ended. */
export const signedOutEvent = "linnet:signed-out";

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

export const linkUrl = (link: { short_code: string; domain: string }, rest = "", query: Query = {}) =>
  apiUrl(`urls/${encodeURIComponent(link.short_code)}${rest}`, { domain: link.domain, ...query });

export async function call<T>(url: string, init: RequestInit = {}): Promise<T> {
  const headers = { Accept: "application/json", "X-Requested-With": "linnet", ...init.headers };
  const response = await fetch(url, { ...init, headers }).catch(() => {
    throw new ApiError("NETWORK", "The server cannot be reached. Check your connection and try again.");
  });
  if (response.status === 204) return undefined as T;
  const body = await response.json().catch(() => null);
  if (response.ok && body !== null) return body;
  if (response.status === 401) dispatchEvent(new Event(signedOutEvent));
  throw new ApiError(
    body?.error ?? "UNAVAILABLE",
    body?.message ?? `The server's answer (${response.status}) cannot be read. Try again in a moment.`,
    body ?? {},
  );
}

const sender =
  (method: string) =>
  <T = unknown>(url: string, body?: object, init: RequestInit = {}) =>
    call<T>(url, { method, body: JSON.stringify(body), headers: { "Content-Type": "application/json" }, ...init });

export const post = sender("POST");
export const patch = sender("PATCH");
export const remove = sender("DELETE");
