// Clicks for the tests of stats, and answers that only a server with an old history would give.

import { execFileSync } from "node:child_process";
import path from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const cityDatabase = fileURLToPath(new URL("../../../tests/system/support/city_database.py", import.meta.url));

async function until(isSo, what) {
  for (let tries = 0; !(await isSo()); tries++) {
    if (tries === 300) throw new Error(`Gave up waiting for ${what}.`);
    await pause(100);
  }
}

export async function addCities({ api, data }) {
  execFileSync("/usr/bin/python3", ["-B", cityDatabase, path.join(data, "cities.mmdb")]);
  await until(async () => (await api("GET", "stats")).has_city_database, "the database of cities");
  // Clicks are read in batches, and the batch that is open has started without it.
  await pause(1000);
}

/** The starts of addresses that the sample database has a city for. They go only in X-Forwarded-For. */
export const cities = { berlin: "81.1", munich: "81.2", paris: "81.4", tokyo: "81.6" };

export const agents = {
  desktop: "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0",
  phone:
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1 Mobile/15E148 Safari/604.1",
  preview: "Slackbot-LinkExpanding 1.0",
};

/** Each click is from another visitor. It returns once the figures have them all. */
export async function addClicks(server, code, count, { city = cities.berlin, agent = agents.desktop } = {}) {
  const counted = async () => {
    const { clicks, bot_clicks } = await server.api("GET", "stats");
    return clicks + bot_clicks;
  };
  const before = await counted();
  for (let visitor = 1; visitor <= count; visitor++)
    await server.visit(code, { "User-Agent": agent, "X-Forwarded-For": `${city}.0.${visitor}` });
  await until(async () => (await counted()) >= before + count, "the clicks");
}

export async function addMiss({ api, visit }, code) {
  const missed = async () => (await api("GET", "stats/missed")).visits;
  const before = await missed();
  await visit(code, { "User-Agent": agents.desktop });
  await until(async () => (await missed()) > before, "the missed code");
}

/** Waits until the page shows this many clicks, for the view that is in its address. */
export const seeClicks = (page, clicks) =>
  page
    .locator(".loaded[aria-busy=false] .figures > :first-child .figure", { hasText: new RegExp(`^${clicks}$`) })
    .waitFor();

const isStats = ({ pathname }) => pathname.endsWith("/stats");

/** Gives a function that ends it. */
async function answerStats(page, answer) {
  const handle = (route) => answer(route, new URL(route.request().url()).searchParams).catch(() => {});
  await page.route(isStats, handle);
  return () => page.unroute(isStats, handle);
}

export const rewriteStats = (page, rewrite) =>
  answerStats(page, async (route, asked) => {
    const response = await route.fetch();
    const json = await response.json();
    await route.fulfill({ response, json: response.ok() ? rewrite(json, asked) : json });
  });

/** `refusalOf` gets a call's parameters, and gives the body of a 400 or nothing. */
export const refuseStats = (page, refusalOf) =>
  answerStats(page, (route, asked) => {
    const json = refusalOf(asked);
    return json ? route.fulfill({ status: 400, json }) : route.fallback();
  });

/** The UTC midnight that many days ago. */
export const daysAgo = (days) => `${new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10)}T00:00:00Z`;

/** As if a browser's name were known only for the last 30 days. */
export const refuseFilters = (page) =>
  refuseStats(page, (asked) => {
    const answerable_from = daysAgo(30);
    const reachesFurther = asked.has("compare") || Date.parse(asked.get("from")) < Date.parse(answerable_from);
    return asked.has("browser") && reachesFurther && { error: "NOT_ANSWERABLE", message: "Too old.", answerable_from };
  });
