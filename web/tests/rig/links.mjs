// Steps that the tests of the form, of Edit and of a link's page share.

import { sessionOf } from "./people.mjs";

export const unfold = (scope, title) => scope.locator("summary", { hasText: title }).click();

export const addLink = ({ api }, code, fields = {}) =>
  api("POST", "urls", { long_url: `https://example.com/${code}`, custom_alias: code, ...fields });

export const storedLink = ({ api }, code) => api("GET", `urls/${encodeURIComponent(code)}`);

export const linksMatching = async ({ api }, words) => (await api("GET", `urls?q=${encodeURIComponent(words)}`)).items;

export const editAs = async (server, user, code, changes) =>
  server.api("PATCH", `urls/${code}`, changes, await sessionOf(server, user));

/** The page's next call with this method that the server carries out never gets its answer. */
export async function loseNextAnswer(page, method) {
  let isLost = false;
  await page.route("**/api/v1/**", async (route) => {
    if (isLost || route.request().method() !== method) return route.fallback();
    const response = await route.fetch();
    isLost = response.ok();
    await (isLost ? route.abort() : route.fulfill({ response }));
  });
}
