import { useState } from "preact/hooks";
import { call } from "./client";
import type { Page } from "./types";
import { type Load, useLoad } from "./use-load";

export interface Pages<T> extends Load<T[]> {
  /** Null after the last page. */
  loadMore: (() => Promise<void>) | null;
  /** Changes what is shown, without asking the server. */
  change(edit: (items: T[]) => T[]): void;
}

/** Skips empty pages, which a filter can leave. */
async function fetchPage<T>(url: string, cursor: string | null, signal?: AbortSignal): Promise<Page<T>> {
  const address = new URL(url);
  if (cursor) address.searchParams.set("cursor", cursor);
  const page = await call<Page<T>>(address.href, { signal });
  return page.items.length === 0 && page.next_cursor ? fetchPage(url, page.next_cursor, signal) : page;
}

export async function fetchAll<T>(url: string, cursor: string | null = null): Promise<T[]> {
  const page = await fetchPage<T>(url, cursor);
  return page.next_cursor ? [...page.items, ...(await fetchAll<T>(url, page.next_cursor))] : page.items;
}

const mostPerPage = 1000;

/** The list's first items as one page, in as few calls as the server allows. */
async function fetchFirst<T>(url: string, wanted: number, signal: AbortSignal): Promise<Page<T>> {
  const address = new URL(url);
  let page: Page<T> = { items: [], next_cursor: null };
  do {
    address.searchParams.set("limit", String(Math.min(wanted - page.items.length, mostPerPage)));
    const next = await fetchPage<T>(address.href, page.next_cursor, signal);
    page = { ...next, items: [...page.items, ...next.items] };
  } while (page.next_cursor && page.items.length < wanted);
  return page;
}

/** `wanted` says how many items to load at first and at each reload, if not one page. */
export function usePages<T>(url: string, wanted?: () => number): Pages<T> {
  const first = useLoad(url, (signal) =>
    wanted ? fetchFirst<T>(url, wanted(), signal) : fetchPage<T>(url, null, signal),
  );
  // Later pages and edits belong to one first page, and go when it does.
  const [grown] = useState(() => new WeakMap<Page<T>, Page<T>>());
  const [, redraw] = useState({});
  const start = first.data;
  const page = start && (grown.get(start) ?? start);
  const update = (edit: (page: Page<T>) => Page<T>) => {
    if (start) grown.set(start, edit(grown.get(start) ?? start));
    redraw({});
  };
  const loadMore = async () => {
    const next = await fetchPage<T>(url, page?.next_cursor ?? null);
    update(({ items }) => ({ ...next, items: [...items, ...next.items] }));
  };
  return {
    ...first,
    data: page?.items,
    loadMore: page?.next_cursor && !first.stale ? loadMore : null,
    change: (edit) => update((last) => ({ ...last, items: edit(last.items) })),
  };
}
