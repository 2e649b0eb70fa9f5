import assert from "node:assert/strict";
import { it } from "node:test";
import { button, card, dialog, field, link, see, seeHeading } from "./rig/browser.mjs";
import { scrollsSideways, tour } from "./rig/screens.mjs";
import { suite } from "./rig/suite.mjs";

const markup = (where) => `<b id="markup">${where}</b>`;

suite("the page", { settings: { "links.schemes": "http,https,mailto" } }, (rig) => {
  it("loads first in under 150 kB, all from its own server", (test) =>
    rig.asAdmin("", async (signedIn) => {
      const page = await signedIn.context().newPage();
      const devTools = await page.context().newCDPSession(page);
      await devTools.send("Network.clearBrowserCache");
      const requests = [];
      page.on("request", (request) => requests.push(request));
      await page.goto(`${rig.server.origin}/app/`);
      await see(page, "No links yet");
      const sizes = await Promise.all(requests.map((request) => request.sizes()));
      const bytes = sizes.reduce((sum, size) => sum + size.responseBodySize + size.responseHeadersSize, 0);
      test.diagnostic(`${bytes} bytes in ${requests.length} requests`);
      assert.ok(bytes > 10_000 && bytes < 150_000, `${bytes} bytes`);
      assert.deepEqual(
        requests.map((request) => request.url()).filter((url) => !url.startsWith(rig.server.origin)),
        [],
      );
    }));

  it("shows markup in titles, tags, targets, referrers and reports as text", async () => {
    const { api, visit } = rig.server;
    const target = "https://example.com/<b>target</b>";
    const { short_url } = await api("POST", "urls", {
      long_url: target,
      custom_alias: "marked",
      title: markup("title"),
      tags: [markup("tag")],
    });
    await api("POST", "reports", { short_url, reason: markup("reason") });
    await api("PATCH", "urls/marked", { tags: [markup("tag"), markup("edit")] });
    await rig.asAdmin("", async (page) => {
      const seeAsText = async (...texts) => {
        for (const text of texts)
          await page.locator("main").getByText(text).filter({ visible: true }).first().waitFor();
        assert.equal(await page.locator("b").count(), 0);
      };
      await seeAsText(markup("title"), markup("tag"), "<b>target</b>");
      await page.locator(".link-name").click();
      await see(card(page, "Latest clicks"), /^Live$/);

      // The server keeps only a referrer's host, so markup can come this far only in an answer that is made up.
      await page.route("**/stats?*", async (route) => {
        const json = await (await route.fetch()).json();
        await route.fulfill({
          json: { ...json, referrers: [...json.referrers, { value: markup("referrer"), clicks: 1 }] },
        });
      });
      await visit(`marked?utm_source=${encodeURIComponent(markup("source"))}`, {
        Referer: `https://example.org/${markup("path")}`,
      });
      await seeAsText(markup("title"), markup("tag"), markup("edit"), "<b>target</b>", markup("referrer"));
      await button(page, "Sources").click();
      await seeAsText(markup("source"));
      await button(page, "Edit").click();
      assert.equal(await field(dialog(page), "Title").inputValue(), markup("title"));
      await button(page, "Cancel").click();
      await page.unrouteAll({ behavior: "ignoreErrors" });

      for (const [screen, text] of [
        ["Overview", "title"],
        ["Audit log", "edit"],
        ["Moderation", "reason"],
      ]) {
        await link(page, screen).click();
        await seeHeading(page, screen);
        await seeAsText(markup(text));
      }
    });
  });

  it("keeps the longest texts within a phone's width", async () => {
    const long = (letters) => "W".repeat(letters);
    const fields = { long_url: `https://example.com/${long(1900)}`, title: long(1024), tags: [long(64)] };
    await rig.server.api("POST", "urls", { ...fields, custom_alias: long(64) });
    await rig.server.api("PATCH", `urls/${long(64)}`, {
      title: long(1000),
      rules: [{ if: { devices: ["tv"] }, long_url: fields.long_url }],
    });
    await rig.asAdmin("", async (page) => {
      await page.setViewportSize({ width: 390, height: 844 });
      const screens = ["", `links/${long(64)}`, "settings/audit"].map((path) => [path, path]);
      await tour(page, `${rig.server.origin}/app/`, screens, async (name) =>
        assert.equal(await scrollsSideways(page), false, name),
      );
    });
  });

  it("makes only web addresses clickable", async () => {
    await rig.server.api("POST", "urls", { long_url: "mailto:ada@example.com", custom_alias: "write" });
    await rig.asAdmin("links/write", async (page) => {
      await see(page, "mailto:ada@example.com");
      assert.equal(await page.locator("a[href^=mailto]").count(), 0);
    });
  });
});
