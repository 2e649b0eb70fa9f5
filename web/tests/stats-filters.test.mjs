import assert from "node:assert/strict";
import { before, it } from "node:test";
import { button, card, chooseFromMenu, dialog, downloaded, field, row, see, submitDialog } from "./rig/browser.mjs";
import { addLink } from "./rig/links.mjs";
import { addCities, addClicks, agents, cities, daysAgo, refuseFilters, rewriteStats, seeClicks } from "./rig/stats.mjs";
import { suite } from "./rig/suite.mjs";

const searchOf = (page) => decodeURIComponent(new URL(page.url()).search);
const choose = (page, title, name) => card(page, title).getByRole("listitem").getByRole("button", { name }).click();
const linesOf = (file) => file.replace("\uFEFF", "").trim().split("\r\n");

const oddCampaign = '<b id="markup">a&b=c</b>';

suite("filters", {}, (rig) => {
  // 15 clicks: 7 from Germany, of which 3 on phones, and 8 from France, all on phones.
  before(async () => {
    const { server } = rig;
    await addCities(server);
    await addLink(server, "mail", {
      long_url: "https://example.com/?utm_campaign=spring&utm_medium=email",
      tags: ["letter"],
    });
    await addLink(server, "post", { long_url: `https://example.com/?utm_campaign=${encodeURIComponent(oddCampaign)}` });
    await addClicks(server, "mail", 4, { city: cities.berlin });
    await addClicks(server, "mail", 3, { city: cities.munich, agent: agents.phone });
    await addClicks(server, "post", 8, { city: cities.paris, agent: agents.phone });
  });

  it("combine, narrow the whole page, and are undone by Back and by their chips", () =>
    rig.asAdmin("overview", async (page) => {
      await seeClicks(page, 15);
      await card(page, "Missed codes").waitFor();
      await choose(page, "Countries", "Germany");
      await seeClicks(page, 7);
      await choose(page, "Visitors", "Mobile");
      await seeClicks(page, 3);
      assert.equal(searchOf(page), "?country=DE&device=mobile");
      await row(card(page, "Top links"), "/post").waitFor({ state: "detached" });
      await row(card(page, "Latest clicks"), "/mail").nth(3).waitFor({ state: "detached" });
      assert.equal(await card(page, "Missed codes").count(), 0);

      await page.goBack();
      await seeClicks(page, 7);
      await page.goForward();
      await button(page, "Remove the filter Country: Germany").click();
      await seeClicks(page, 11);
    }));

  it("take several values, from the map or the dialog, and keep them over a reload", () =>
    rig.asAdmin("overview?country=de", async (page) => {
      await seeClicks(page, 7);
      await page.locator(".map.close").waitFor();
      await page.locator("[data-country=FR]").dispatchEvent("click");
      await seeClicks(page, 15);

      await button(page, "Filter").click();
      await field(page, "Filter by").selectOption("City");
      for (const name of ["Munich", "Paris"]) await dialog(page).getByRole("checkbox", { name }).check();
      await submitDialog(page, "Apply");
      await page.reload();
      await seeClicks(page, 11);
      assert.equal(searchOf(page), "?country=DE&country=FR&city=Munich, Bavaria, DE&city=Paris, Île-de-France, FR");

      await button(page, "Clear all").click();
      await seeClicks(page, 15);
    }));

  it("are set by a city's dot, once for a double click, also on a link's page", () =>
    rig.asAdmin("links/mail", async (page) => {
      await page.locator(".map.close circle[data-city^=Munich]").dblclick();
      await seeClicks(page, 3);
      await button(page, "Remove the filter City: Munich, Bavaria, DE").click();
      await seeClicks(page, 7);
      await card(page, "Visitors").getByRole("button", { name: "Desktop" }).dblclick();
      await seeClicks(page, 4);
    }));

  it("take a tag as the scope, and a campaign's name as text", () =>
    rig.asAdmin("overview", async (page) => {
      await choose(page, "Tags", "letter");
      await seeClicks(page, 7);
      assert.equal(await field(page, "Tag").inputValue(), "letter");
      await page.goBack();

      await seeClicks(page, 15);
      await choose(page, "Campaigns", oddCampaign);
      await seeClicks(page, 8);
      await see(card(page, "Filters"), oddCampaign);
      assert.equal(await page.locator("b").count(), 0);
    }));

  it("apply to every file", () =>
    rig.asAdmin("overview?device=mobile", async (page) => {
      await seeClicks(page, 11);
      const countries = await downloaded(page, () => button(page, "Download: Countries").click());
      assert.deepEqual(linesOf(countries), ["country,clicks", "FR,8", "DE,3"]);

      await chooseFromMenu(page, "CSV", "A breakdown");
      await field(page, "Breakdown").selectOption("UTM mediums");
      const mediums = await downloaded(page, () => button(dialog(page), "Download").click());
      assert.deepEqual(linesOf(mediums), ["utm_medium,clicks", "email,3"]);

      const top = await downloaded(page, () => chooseFromMenu(page, "CSV", "Top links"));
      assert.match(top, /\/post,,8\r\n.*\/mail,,3\r\n$/);
      const clicks = await downloaded(page, () => chooseFromMenu(page, "CSV", "Every click"));
      assert.equal(linesOf(clicks).length, 1 + 11);
    }));

  it("and a comparison leave files named by subject and period, none of which asks to compare", async () => {
    const oddTag = "../Vår: <a>*?";
    await addLink(rig.server, "odd", { tags: [oddTag] });
    await rig.asAdmin("", async (page) => {
      const asked = [];
      page.on("request", (request) => request.url().includes("format=csv") && asked.push(request.url()));
      const nameOf = async (start) =>
        (await Promise.all([page.waitForEvent("download"), start()]))[0].suggestedFilename();
      const open = (view) => page.goto(`${rig.server.origin}/app/${view}&compare=previous`);
      const arrow = () => button(page, "Download: Cities").click();
      const [from, to] = [3, -1].map((days) => daysAgo(days).slice(0, 10));
      const [period, ending] = [`from=${from}&to=${to}`, `${from}-to-${to}.csv`];
      for (const [view, subject] of [
        ["links/mail?", "mail"],
        [`overview?tag=${encodeURIComponent(oddTag)}&`, "Vår-a"],
        ["overview?", "default"],
      ]) {
        await open(view + period);
        assert.equal(await nameOf(arrow), `${subject}-cities-${ending}`);
      }
      for (const [item, contents] of [
        ["Clicks by day", "clicks-by-day"],
        ["Top links", "top-links"],
        ["Every click", "clicks"],
      ])
        assert.equal(await nameOf(() => chooseFromMenu(page, "CSV", item)), `default-${contents}-${ending}`);
      await chooseFromMenu(page, "CSV", "A breakdown");
      assert.equal(await nameOf(() => button(dialog(page), "Download").click()), `default-countries-${ending}`);
      await open("overview?range=1h");
      assert.match(await nameOf(arrow), /^default-cities-[\d-]{10}(T\d{4}-to-[\d-]{10}T\d{4})?\.csv$/);
      assert.equal(asked.length, 7);
      for (const url of asked) assert.doesNotMatch(url, /compare/);
    });
  });

  it("that the server refuses can be cleared, and so can a period", async () => {
    for (const [view, way, clicks, left] of [
      ["overview?range=7d&country=Germany", "Clear the filters", 15, "?range=7d"],
      ["overview?domain=nowhere.example", "Clear the filters", 15, ""],
      ["links/mail?country=Germany", "Clear the filters", 7, ""],
      ["overview?from=2026-02-02&to=2026-01-01", "Show the last 30 days", 15, ""],
    ]) {
      await rig.asAdmin(view, async (page) => {
        await see(page, "This view cannot be shown");
        assert.equal(await button(page, "Try again").count(), 0);
        await button(page, way).click();
        await seeClicks(page, clicks);
        assert.equal(searchOf(page), left);
      });
    }
  });

  it("say that no link has a tag, but give 0 for one that is in use", () =>
    rig.asAdmin("overview?tag=sprng", async (page) => {
      await see(page, "No link has the tag “sprng”");
      assert.equal(await page.locator(".figure").count(), 0);
      await button(page, "Show all tags").click();
      await seeClicks(page, 15);
      await page.goto(`${rig.server.origin}/app/overview?tag=LETTER&country=FR`);
      await field(page, "Tag").locator("option[value=letter]").waitFor({ state: "attached" });
      await seeClicks(page, 0);
    }));

  it("leave the Campaigns card's arrow clear of its edge, at any width", () =>
    rig.asAdmin("overview", async (page) => {
      await seeClicks(page, 15);
      for (const width of [375, 780, 1100, 1200, 1300, 1440]) {
        await page.setViewportSize({ width, height: 900 });
        const room = await button(page, "Download: UTM campaigns").evaluate(
          (arrow) => arrow.closest(".card").getBoundingClientRect().right - arrow.getBoundingClientRect().right,
        );
        assert.ok(room >= 8, `${room} px at ${width}`);
      }
    }));

  it("that the stored clicks cannot answer lead to the time from which they can", () =>
    rig.asAdmin("", async (page) => {
      await refuseFilters(page);
      await page.goto(`${rig.server.origin}/app/overview?range=90d&browser=Firefox`);
      await see(page, "These filters do not reach back that far");
      assert.equal(await page.locator(".figure").count(), 0);
      await page.getByRole("button", { name: "Show from" }).click();
      await seeClicks(page, 4);
      assert.equal(new URL(page.url()).searchParams.get("from"), daysAgo(30));

      await button(page, "Compare").click();
      await see(page, "There is no comparison");
      await seeClicks(page, 4);
    }));

  it("say when sampling makes them inexact, and do not take (other)", () =>
    rig.asAdmin("", async (page) => {
      const referrers = [{ value: "(other)", clicks: 2 }];
      await rewriteStats(page, (stats) => ({ ...stats, sampled_clicks: 40_000, shed_clicks: 7, referrers }));
      await page.goto(`${rig.server.origin}/app/overview`);
      await seeClicks(page, 15);
      assert.equal(await row(card(page, "Traffic"), "(other)").getByRole("button").count(), 0);
      assert.equal(await page.getByText("may not be exact").count(), 0);
      await choose(page, "Countries", "France");
      await see(page, /may not be exact.*40,000 clicks.*7 clicks/);
    }));

  it("let only matching clicks appear as they happen", () =>
    rig.asAdmin("overview?country=JP", async (page) => {
      const latest = card(page, "Latest clicks");
      await see(latest, /^Live$/);
      await addClicks(rig.server, "mail", 1, { city: cities.berlin });
      await addClicks(rig.server, "post", 1, { city: cities.tokyo });
      await row(latest, "/post").waitFor();
      await seeClicks(page, 1);
      assert.equal(await latest.getByRole("listitem").count(), 1);
    }));
});
