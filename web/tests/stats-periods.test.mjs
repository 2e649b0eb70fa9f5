import assert from "node:assert/strict";
import { before, it } from "node:test";
import { button, card, chooseFromMenu, dialog, downloaded, field, see } from "./rig/browser.mjs";
import { addLink } from "./rig/links.mjs";
import { addClicks, daysAgo, refuseStats, rewriteStats, seeClicks } from "./rig/stats.mjs";
import { suite } from "./rig/suite.mjs";

const summary = (page) => card(page, "Clicks over time");
const searchOf = (page) => new URL(page.url()).search;
const dateAgo = (days) => daysAgo(days).slice(0, 10);

/** Collects what is written on the chart's canvas in `window.drawn`. */
function noteDrawnText() {
  window.drawn = new Set();
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    window.drawn.add(text);
    fillText.call(this, text, ...place);
  };
}

suite("the period of the stats", {}, (rig) => {
  before(async () => {
    await addLink(rig.server, "spring");
    await addClicks(rig.server, "spring", 6);
  });

  it("is June once June is typed after March, and Back leads to March", () =>
    rig.asAdmin("overview?from=2026-03-01&to=2026-03-31", async (page) => {
      await field(page, "First day").fill("2026-06-01");
      await field(page, "Last day").fill("2026-06-30");
      assert.equal(searchOf(page), "?from=2026-06-01&to=2026-06-30");
      await see(summary(page), /Jun 1\s–\s30, 2026/);

      await page.goBack();
      await see(summary(page), /Mar 1\s–\s31, 2026/);
      assert.equal(await field(page, "First day").inputValue(), "2026-03-01");
    }));

  it("takes dates key by key, and says when the two make no period", () =>
    rig.asAdmin("overview?from=2026-03-01&to=2026-03-31", async (page) => {
      await field(page, "First day").pressSequentially("06012026");
      await see(page, "The first day is after the last");
      await field(page, "Last day").pressSequentially("06302026");
      await see(summary(page), /Jun 1\s–\s30, 2026/);
      assert.equal(await page.getByText("The first day is after the last").count(), 0);
    }));

  it("has dates under a chart of three days", () =>
    rig.asAdmin("overview?from=2026-03-10&to=2026-03-12", async (page) => {
      await page.addInitScript(noteDrawnText);
      await page.reload();
      await page.waitForFunction(() => window.drawn.size > 5);
      const drawn = await page.evaluate(() => [...window.drawn]);
      assert.deepEqual(
        drawn.filter((text) => text.startsWith("Mar")),
        ["Mar 10", "Mar 11", "Mar 12"],
      );
    }));

  it("opens by the day if it is short and its hours are no longer kept, and calls those days UTC days", () =>
    rig.asAdmin("", async (page) => {
      await rewriteStats(page, (stats) => ({ ...stats, resolution: "day" }));
      const refusal = { error: "INVALID_REQUEST", message: "The oldest clicks are no longer kept by the hour." };
      await refuseStats(page, (asked) => asked.get("interval") === "hour" && refusal);
      await page.goto(`${rig.server.origin}/app/overview?from=${dateAgo(500)}&to=${dateAgo(499)}`);
      await see(summary(page), "By UTC day");
      await see(page, "are kept only by the UTC day");
      assert.doesNotMatch(await summary(page).innerText(), /Stockholm/);

      await page.locator(".u-over").hover();
      await see(page.locator(".tooltip"), "(UTC day)");
      const [head, first] = (await downloaded(page, () => chooseFromMenu(page, "CSV", "Clicks by day"))).split("\r\n");
      assert.equal(head, "start (Europe/Stockholm),clicks,utc_day");
      assert.equal(first, `${dateAgo(500)} 00:00,0,${dateAgo(500)}`);
    }));

  it("tells UTC days from the viewer's where a period has both", () =>
    rig.asAdmin("", async (page) => {
      await rewriteStats(page, (stats) => ({ ...stats, resolution: "day" }));
      await page.goto(`${rig.server.origin}/app/overview?from=${dateAgo(380)}&to=${dateAgo(350)}`);
      await see(summary(page), "Stockholm time; older days are UTC days");
      await page.locator(".u-over").hover({ position: { x: 2, y: 50 } });
      await see(page.locator(".tooltip"), "(UTC day)");
      const { width } = await page.locator(".u-over").boundingBox();
      await page.locator(".u-over").hover({ position: { x: width - 2, y: 50 } });
      await page.locator(".tooltip", { hasNotText: "UTC" }).waitFor();
    }));

  it("says what a file of every click leaves out", () =>
    rig.asAdmin("links/spring?range=90d", async (page) => {
      await seeClicks(page, 6);
      await chooseFromMenu(page, "CSV", "Every click");
      await see(dialog(page), "no longer kept one by one");
      const file = await downloaded(page, () => button(page, "Download the newer ones").click());
      assert.equal(file.trim().split("\n").length, 1 + 6);

      await page.goto(`${rig.server.origin}/app/links/spring?from=${dateAgo(80)}&to=${dateAgo(60)}`);
      await seeClicks(page, 0);
      await chooseFromMenu(page, "CSV", "Every click");
      await see(dialog(page), "too old to list");
    }));

  it("is compared with the one before, in the figures, the chart and its file", () =>
    rig.asAdmin("overview?range=7d", async (page) => {
      await rewriteStats(page, (stats) => {
        if (stats.previous) stats.previous.clicks = stats.previous.series[0].clicks = 4;
        return stats;
      });
      await button(page, "Compare").click();
      await see(summary(page), "+50% from 4");
      await see(summary(page), "None before");
      assert.equal(searchOf(page), "?range=7d&compare=previous");
      await page.locator(".u-over").hover({ position: { x: 2, y: 50 } });
      await see(page.locator(".tooltip"), "4 clicks");
      const file = await downloaded(page, () => chooseFromMenu(page, "CSV", "Clicks by day"));
      assert.match(file, /,previous_clicks\r\n[^\r]*,4\r\n/);

      await page.goBack();
      await page.locator(".change").first().waitFor({ state: "detached" });
    }));
});
