import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { before, it } from "node:test";
import { button, card, chooseFromMenu, downloaded, link, row, see, seeHeading } from "./rig/browser.mjs";
import { addLink } from "./rig/links.mjs";
import { addClicks, seeClicks } from "./rig/stats.mjs";
import { suite } from "./rig/suite.mjs";

const fromMenu = (menu, item) => (page) => chooseFromMenu(page, menu, item);
const press = (name) => (page) => button(page, name).click();

/** Each file that the app gets from the API, with the screen that offers it. */
const downloads = [
  ["links/steady", fromMenu("CSV", "Every click")],
  ["overview", fromMenu("CSV", "Top links")],
  ["overview", press("Download: Countries")],
  ["", fromMenu("Export", "CSV")],
  ["import", press("Download JSON Lines")],
];

const settled = (page) => page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));

suite("when the server fails", { settings: { "limits.enabled": false } }, (rig) => {
  before(async () => {
    await addLink(rig.server, "steady");
    await addClicks(rig.server, "steady", 2);
  });

  it("the figures stay through a restart, and then catch up", () =>
    rig.asAdmin("overview", async (page) => {
      await seeClicks(page, 2);
      await see(card(page, "Latest clicks"), /^Live$/);
      await rig.server.restart(async () => {
        await see(page, "The server does not answer");
        await seeClicks(page, 2);
        await row(card(page, "Top links"), "/steady").waitFor();
        assert.equal(await page.getByText("That did not load").count(), 0);
      });
      // The stream is not back yet, so it misses this click.
      await addClicks(rig.server, "steady", 1);
      await seeClicks(page, 3);
      await see(row(card(page, "Top links"), "/steady"), /^3$/);
      await row(card(page, "Latest clicks"), "/steady").nth(2).waitFor();
      await page.getByText("The server does not answer").waitFor({ state: "detached" });
    }));

  it("a period that was chosen meanwhile loads by itself, and no other's figures stand in for it", () =>
    rig.asAdmin("links/steady", async (page) => {
      await seeClicks(page, 3);
      await rig.server.restart(async () => {
        await button(page, "7d").click();
        await see(page, "That did not load");
        assert.equal(await page.locator(".figure").count(), 0);
      });
      await seeClicks(page, 3);
    }));

  it("every download says that the session has ended", async () => {
    for (const [path, start] of downloads) {
      await rig.asAdmin(path, async (page) => {
        // Or a refresh of the figures might notice first.
        await page.route("**/stats/live*", () => {});
        await page.reload();
        await page.locator("main h1").waitFor();
        await settled(page);
        await page.context().clearCookies();
        await start(page);
        await see(page, "The download failed. Your session has ended.");
        await seeHeading(page, "Sign in");
      });
    }
  });

  it("a download says that the server cannot be reached", () =>
    rig.asAdmin("reference", async (page) => {
      assert.match(await downloaded(page, () => button(page, "openapi.yaml").click()), /^openapi:/m);
      await page.route("**/openapi.yaml", (route) => route.abort());
      await button(page, "openapi.yaml").click();
      await see(page, "The download failed. The server cannot be reached.");
    }));

  it("a download that is cut short is not saved, and one too large to hold is left to the browser", async (test) => {
    const large = Buffer.alloc(40 << 20, "x");
    // It stands between the browser and the server, and answers the exports itself.
    const proxy = http.createServer((request, response) => {
      const { url, method, headers } = request;
      if (url.includes("format=jsonl")) return response.end(large);
      if (url.includes("format=csv")) return response.write("short_code\n", () => response.destroy());
      const passOn = (answer) => answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      request.pipe(http.request(rig.server.origin + url, { method, headers }, passOn));
    });
    await once(proxy.listen(0, "127.0.0.1"), "listening");
    test.after(() => proxy.close().closeAllConnections());
    await rig.asAdmin("", async (page) => {
      await page.goto(`http://127.0.0.1:${proxy.address().port}/app/`);
      await link(page, "Import and export").click();
      await button(page, "Download CSV").click();
      await see(page, "The connection broke before the file was complete");
      const file = await downloaded(page, () => button(page, "Download JSON Lines").click());
      assert.equal(file.length, large.length);
    });
  });
});
