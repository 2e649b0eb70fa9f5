import assert from "node:assert/strict";
import { before, it } from "node:test";
import { button, card, dialog, field, fill, link, row, see, seeHeading, send, submitDialog } from "./rig/browser.mjs";
import { addLink } from "./rig/links.mjs";
import { addUser } from "./rig/people.mjs";
import { addCities, addClicks, cities, seeClicks } from "./rig/stats.mjs";
import { suite } from "./rig/suite.mjs";

const addressShown = (page) => dialog(page).locator("code").textContent();

async function addCampaign(server) {
  await addCities(server);
  const long_url = "https://example.com/?utm_campaign=spring&utm_source=letter&utm_medium=email";
  await addLink(server, "client", { long_url, tags: ["acme"], title: "<b>Spring</b>" });
  await addLink(server, "private");
  await addClicks(server, "client", 12, { city: cities.munich });
  await addClicks(server, "client", 2, { city: cities.paris });
  await addClicks(server, "private", 5);
}

suite("a shared report", {}, (rig) => {
  before(() => addCampaign(rig.server));

  it("is made on the Overview, read with its password, and revoked in the list", () =>
    rig.asAdmin("overview?tag=acme&country=DE", async (page) => {
      const password = "blåbär ☕";
      await button(page, "Share").click();
      await see(dialog(page), "Filters are not shared, so the report shows more");
      await fill(dialog(page), { Name: "<b>Acme</b>", Password: password, Expires: "2099-01-01" });
      await submitDialog(page, "Create the report");
      const url = await addressShown(page);
      await button(page, "Done").click();

      await rig.browser.visit(async (reader) => {
        await reader.goto(url);
        await field(reader, "Password").fill("a guess");
        await button(reader, "Open the report").click();
        await see(reader.getByRole("alert"), "not the report's password");
        await field(reader, "Password").fill(password);
        await button(reader, "Open the report").click();
        await seeHeading(reader, "<b>Acme</b>");
        await seeClicks(reader, 14);
        await see(card(reader, "Top links"), "<b>Spring</b>");
        assert.doesNotMatch(await reader.locator("main").innerText(), /private|Paris/);
        await link(card(reader, "Cities"), "IP Geolocation by DB-IP").waitFor();

        await link(page, "Shared reports").click();
        await see(row(page, "<b>Acme</b>"), "Links tagged “acme”");
        await send(page, "Revoke", {}, "Revoke");
        await see(page, "Nothing is shared");
        await button(reader, "7d").click();
        await seeHeading(reader, "There is no such report");
      });
      await link(page, "Audit log").click();
      for (const deed of ["created", "revoked"]) await see(page, `${deed} the shared report “<b>Acme</b>”`);
    }));

  it("is made once by a double tap on a link's page, and is the same for somebody who is signed in", () =>
    rig.asAdmin(
      "links/client",
      async (page) => {
        await button(page, "Share").tap();
        const { x, y } = await button(page, "Create the report").boundingBox();
        await page.waitForTimeout(500);
        for (let taps = 0; taps < 2; taps++) await page.touchscreen.tap(x + 20, y + 10);
        const url = await addressShown(page);
        assert.equal((await rig.server.api("GET", "shares")).items.length, 1);

        await page.goto(url);
        await seeClicks(page, 14);
        assert.equal(await page.locator(".sidebar").count(), 0);
      },
      { hasTouch: true, viewport: { width: 390, height: 844 } },
    ));

  it("refuses an expiry in the past, and is not offered to a viewer", async () => {
    await rig.asAdmin("reports", async (page) => {
      await button(page, "Share a report").click();
      await field(page, "Expires").fill("2001-01-01");
      await button(page, "Create the report").click();
      await see(page.getByRole("alert"), "is in the past");
    });
    await rig.as(await addUser(rig.server, "Vera Ek", { role: "viewer" }), "overview", async (page) => {
      await seeClicks(page, 19);
      assert.equal(await button(page, "Share").or(link(page, "Shared reports")).count(), 0);
    });
  });

  it("is marked in the list while its link is deleted", async () => {
    await addLink(rig.server, "brief");
    await rig.server.api("POST", "shares", { code: "brief", name: "Short-lived" });
    await rig.server.api("DELETE", "urls/brief");
    await rig.asAdmin("reports", async (page) => {
      const report = row(page, "Short-lived");
      await see(report, "Its link is gone");
      await see(report, /brief · Opens again if the link is restored/);
      assert.equal(await report.getByRole("link").count(), 0);
      await rig.server.api("POST", "urls/brief/restore");
      await page.reload();
      await report.getByRole("link").waitFor();
      assert.equal(await page.getByText("Its link is gone").count(), 0);
    });
  });

  it("says that it has expired", async () => {
    const expiry = Date.now() + 1500;
    const { url } = await rig.server.api("POST", "shares", { expires_at: new Date(expiry).toISOString() });
    await rig.browser.visit(async (page) => {
      await page.waitForTimeout(expiry - Date.now() + 100);
      await page.goto(url);
      await seeHeading(page, "This report has expired");
    });
  });
});

suite("a shared report on a server with no users", { admin: false }, (rig) => {
  let url;
  before(async () => {
    await addCampaign(rig.server);
    ({ url } = await rig.server.api("POST", "shares", { name: "Everything" }));
  });

  it("goes by whole days, compares, and takes no filter", () =>
    rig.browser.visit(async (page) => {
      await page.goto(`${url}?range=1h&country=DE`);
      await seeClicks(page, 19);
      const periods = await page.getByRole("group", { name: "Period" }).getByRole("button").allInnerTexts();
      assert.deepEqual(periods, ["7d", "30d", "90d", "12m", "Custom"]);
      assert.equal(await page.locator(".ranking li button, [data-choosable]").count(), 0);

      await button(page, "Compare").click();
      await see(page, "None before");
      await button(page, "Custom").click();
      await field(page, "First day").fill(await field(page, "Last day").inputValue());
      await page.waitForURL(/from=(.*)&to=\1/);
      await seeClicks(page, 19);
      await see(page, "By day");
    }));

  it("prints in light colours, with every breakdown and no control", () =>
    rig.browser.visit(
      async (page) => {
        await page.goto(url);
        await seeClicks(page, 19);
        await page.emulateMedia({ media: "print" });
        const styleOf = (selector, name) =>
          page
            .locator(selector)
            .first()
            .evaluate((element, property) => getComputedStyle(element)[property], name);
        assert.equal(await styleOf(".card", "backgroundColor"), "rgb(255, 255, 255)");
        assert.equal(await styleOf(".card", "breakInside"), "avoid");
        assert.equal(await page.locator("button, input, canvas").filter({ visible: true }).count(), 0);
        await page.locator(".printed-chart").waitFor();
        const printed = await page.locator("main").innerText();
        for (const text of ["spring", "letter", "email", "Bavaria", "Firefox", "Linux"])
          assert.ok(printed.includes(text), text);
      },
      { colorScheme: "dark" },
    ));

  it("shows a top link's whole address on a phone, with its title below", () =>
    rig.browser.visit(
      async (page) => {
        await page.goto(url);
        const top = row(card(page, "Top links"), "/client");
        const [address, title] = [top.getByText("/client"), top.getByText("<b>Spring</b>")];
        const [above, below] = [await address.boundingBox(), await title.boundingBox()];
        assert.ok(below.y >= above.y + above.height);
        assert.ok(await top.locator(".clip").evaluate((text) => text.scrollWidth <= text.clientWidth));
      },
      { viewport: { width: 375, height: 812 } },
    ));

  it("has no card that would hold only (other), and says why", async () => {
    await addLink(rig.server, "rare", { long_url: "https://example.com/?utm_term=beans&utm_content=top" });
    await addClicks(rig.server, "rare", 3);
    const rare = await rig.server.api("POST", "shares", { code: "rare" });
    await rig.browser.visit(async (page) => {
      await page.goto(rare.url);
      await see(page, "none had 10 visitors in this period: cities, regions, UTM terms, UTM contents.");
      assert.doesNotMatch(await page.locator("main").innerText(), /\(other\)|Cities|Regions/);
      await page.goto(url);
      await see(page, "none had 10 visitors in this period: UTM terms, UTM contents.");
      await see(card(page, "Cities"), "Munich");
    });
  });
});
