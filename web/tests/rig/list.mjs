// Steps that the tests of the list of links share.

import { button, card } from "./browser.mjs";

export const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

/** The codes `name-0`, `name-1` and so on. */
export const numbered = (name, count) => Array.from({ length: count }, (_, at) => `${name}-${at}`);

/** Oldest first. Each leads to example.com, under its code. */
export async function addLinks(server, tag, codes, fields = {}) {
  const items = codes.map((code) => ({
    long_url: `https://example.com/${code}`,
    custom_alias: code,
    tags: [tag],
    ...fields,
  }));
  await server.api("POST", "urls/bulk", { items });
}

export const countOf = async (server, query) => (await server.api("GET", `urls?count=true&${query}`)).total;

export const linkRow = (page, code) => page.locator(`[data-link$="/${code}"]`);
export const checkbox = (page, code) => linkRow(page, code).getByRole("checkbox");
export const bulkButton = (page, name) => button(card(page, "Selected links"), name);

export async function select(page, ...codes) {
  for (const code of codes) await checkbox(page, code).check();
}

export const seeCodes = (page, codes) =>
  page.waitForFunction(
    (wanted) =>
      [...document.querySelectorAll("[data-link]")].map((row) => row.dataset.link.split("/")[1]).join() === wanted,
    codes.join(),
  );

export const seeStatus = (page, code, status) =>
  linkRow(page, code)
    .and(page.locator(`[data-status=${status}]`))
    .waitFor();

/** The server does the next such call, but its answer never arrives. */
export const loseAnswer = (page, calls) =>
  page.route(
    calls,
    async (route) => {
      await route.fetch();
      await route.abort();
    },
    { times: 1 },
  );
