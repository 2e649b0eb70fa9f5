import { type Query, searchOf } from "../api/client";
import type { LinkName } from "../api/types";
import { createStore } from "../state/store";
import { takeToken } from "./link-token";

const base = new URL(document.baseURI);

function read() {
  const path = location.pathname.slice(base.pathname.length).replace(/\/$/, "");
  const search = new URLSearchParams(location.search);
  const query: Record<string, string | undefined> = Object.fromEntries(search);
  /** Every value of each parameter, where `query` has only the last. */
  const lists = Object.fromEntries([...search.keys()].map((name) => [name, search.getAll(name)]));
  return { path, query, lists, token: takeToken(path) };
}

const place = createStore(read());

export const usePlace = place.use;

/** An address in the app, in the workspace that is open. */
export const href = (path: string, query: Query = {}) =>
  base.pathname + path + searchOf({ workspace: place.get().query.workspace, ...query });

export const linkHref = (link: Pick<LinkName, "short_code" | "domain">, query: Query = {}) =>
  href(`links/${encodeURIComponent(link.short_code)}`, { domain: link.domain, ...query });

/** Loads the page anew, so that nothing of one workspace is left for the next. With null, the app chooses one. */
export const switchWorkspace = (workspace: string | null) => location.assign(href("", { workspace }));

let lastList: string | undefined;

/** The list of links, with the filters that it was left with. */
export const listHref = () => lastList ?? href("");

/** Sent to the window while the page that is being left is still shown. */
export const leavingEvent = "linnet:leaving";

const [pageLoad] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
let isReturn = pageLoad?.type === "reload" || pageLoad?.type === "back_forward";

/** Whether the user has come back to this address, by Back, Forward, a reload or a back link. It says so once. */
export function takeReturn() {
  const answer = isReturn;
  isReturn = false;
  return answer;
}

function navigate(anchor: HTMLAnchorElement) {
  dispatchEvent(new Event(leavingEvent));
  if (place.get().path === "") lastList = location.pathname + location.search;
  isReturn = anchor.matches(".back");
  history.pushState(null, "", anchor.href);
  // A new entry inherits this from the list's, which restores its own place.
  history.scrollRestoration = "auto";
  place.set(read());
  scrollTo(0, 0);
}

function traverse() {
  dispatchEvent(new Event(leavingEvent));
  isReturn = true;
  place.set(read());
}

export function redirect(url: string) {
  history.replaceState(null, "", url);
  place.set(read());
}

const changedAddress = (changes: Query) =>
  location.pathname + searchOf({ ...place.get().lists, ...changes }) + location.hash;

export const changeQuery = (changes: Query) => redirect(changedAddress(changes));

/** Like `changeQuery`, but Back undoes it. */
export function pushQuery(changes: Query) {
  const address = changedAddress(changes);
  if (address === changedAddress({})) return;
  history.pushState(null, "", address);
  place.set(read());
}

/** Takes over plain clicks on the app's own links. One with a `target` or `download` is left to the browser. */
export function startRouter() {
  addEventListener("popstate", traverse);
  addEventListener("click", (event) => {
    const anchor = event.target instanceof Element ? event.target.closest("a") : null;
    if (!anchor?.href.startsWith(base.href) || anchor.target || anchor.hasAttribute("download")) return;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    navigate(anchor);
  });
}
