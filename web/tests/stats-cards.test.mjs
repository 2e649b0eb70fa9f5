import assert from "node:assert/strict";
import { it } from "node:test";
import { button, card, link, row, see, seeHeading, shorten } from "./rig/browser.mjs";
import { addLink } from "./rig/links.mjs";
import { addCities, addClicks, addMiss, agents, cities, rewriteStats, seeClicks } from "./rig/stats.mjs";
import { suite } from "./rig/suite.mjs";

suite("the cards of the stats", {}, (rig) => {
  it("show the total of a link that was imported with its clicks", () =>
    rig.asAdmin("import", async (page) => {
      const buffer = Buffer.from("short_code,long_url,clicks\nveteran,https://example.com/veteran,9036\n");
      await page.locator("[type=file]").setInputFiles({ name: "links.csv", mimeType: "text/csv", buffer });
      await page.getByRole("button", { name: /^Import/ }).click();
      await card(page, "Preview").waitFor({ state: "detached" });
      while (!(await rig.server.api("GET", "urls?q=veteran")).items[0]?.clicks) await page.waitForTimeout(100);

      await page.goto(`${rig.server.origin}/app/links/veteran`);
      await see(card(page, "Clicks over time"), "9,036");
      await see(page, "A total that came with an import has no dates");
      await see(card(page, "Latest clicks"), /^Live$/);
      await addClicks(rig.server, "veteran", 1);
      await see(card(page, "Clicks over time"), "9,037");
    }));

  it("have the latest clicks after a reload", async () => {
    await addLink(rig.server, "earlier");
    await addClicks(rig.server, "earlier", 2);
    await rig.asAdmin("overview", async (page) => {
      const clicks = row(card(page, "Latest clicks"), "/earlier");
      await clicks.nth(1).waitFor();
      assert.equal(await clicks.count(), 2);
    });
  });

  it("keep the view on the way to a top link, and mark one that is deleted", async () => {
    for (const code of ["kept", "dropped"]) {
      await addLink(rig.server, code);
      await addClicks(rig.server, code, 3);
    }
    await rig.server.api("DELETE", "urls/dropped");
    await rig.asAdmin("overview?range=7d&compare=previous&device=desktop&device=tv", async (page) => {
      await see(row(card(page, "Top links"), "/dropped"), "Deleted");
      await card(page, "Top links").getByRole("link", { name: "/kept" }).click();
      await seeHeading(page, "/kept");
      assert.match(page.url(), /&range=7d&compare=previous&device=desktop&device=tv$/);
      await seeClicks(page, 3);
    });
  });

  it("offer to create a missed code only while the form would take it", async () => {
    for (const code of ["misprint", "wp-login.php!"]) await addMiss(rig.server, code);
    await rig.asAdmin("overview", async (page) => {
      const missed = card(page, "Missed codes");
      await see(row(missed, "wp-login"), "Not allowed");
      assert.equal(await row(missed, "wp-login").getByRole("link").count(), 0);

      await link(missed, "Create misprint").click();
      await shorten(page, "example.com/found");
      await page.goBack();
      await see(row(missed, "misprint"), "Now taken");
      assert.equal(await missed.getByRole("link").count(), 0);
    });
  });

  it("tell bots by their kind", async () => {
    await addLink(rig.server, "unfurled");
    await addClicks(rig.server, "unfurled", 2, { agent: agents.preview });
    await rig.asAdmin("links/unfurled", (page) => see(row(card(page, "Bots"), "Link previews"), "100%"));
  });

  it("say how many clicks the campaigns leave out", () =>
    rig.asAdmin("", async (page) => {
      await rewriteStats(page, (stats) => ({ ...stats, clicks_without_campaigns: 1500 }));
      await link(page, "Overview").click();
      await see(card(page, "Campaigns"), "1,500 clicks whose UTM values were never recorded");
    }));

  it("say how to add cities, and then show them with their credit", () =>
    rig.asAdmin("overview", async (page) => {
      const places = card(page, "Regions and cities");
      await see(places, "gunzip > DATA/cities.mmdb");

      await addCities(rig.server);
      await addLink(rig.server, "local");
      await addClicks(rig.server, "local", 2, { city: cities.munich });
      await see(places, "Munich");
      await places.locator("circle[data-city^=Munich]").waitFor();
      assert.equal(await link(places, "IP Geolocation by DB-IP").getAttribute("href"), "https://db-ip.com");
      await button(places, "Regions").click();
      await places.getByRole("button", { name: /^Bavaria/ }).waitFor();
    }));
});
