import assert from "node:assert/strict";
import { it } from "node:test";
import { awaitCertificate } from "./rig/authority.mjs";
import { button, link, row, see } from "./rig/browser.mjs";
import { addUser } from "./rig/people.mjs";
import { suite } from "./rig/suite.mjs";

const doctorCalls = "**/api/v1/doctor?*";
const finding = (page, check) => page.locator("main li", { has: page.locator(".row-title", { hasText: check }) });

suite("the Doctor screen", { acme: true }, (rig) => {
  it("shows every finding, faults first, and finds a new fault when it is run again", () =>
    rig.asAdmin("", async (page) => {
      await link(page, "Doctor").click();
      await see(finding(page, "Certificates"), /^OK$/);
      await see(finding(page, "Backup"), /^Warning$/);

      await rig.dns.point("refused.test");
      await rig.server.api("POST", "domains", { host: "refused.test" });
      await awaitCertificate(rig.server, "refused.test", "failed");
      const [answer] = await Promise.all([page.waitForResponse(doctorCalls), button(page, "Run again").click()]);
      const { findings } = await answer.json();
      await see(row(page, "refused.test"), /^Fault$/);
      const marks = ["Fault", "Warning", "OK", "Skipped"].flatMap((mark) =>
        findings.filter(({ state }) => state === mark.toLowerCase()).map(() => mark),
      );
      assert.deepEqual(await page.locator("main li .badge").allTextContents(), marks);
      await see(row(page, "refused.test"), /forbidden by policy.*next try is at \w+ \d+, \d{4}, /);
      const faults = findings.filter(({ state }) => state === "fault").length;
      await see(page.getByRole("status"), new RegExp(`^${faults} faults? and \\d+ warnings?$`));
    }));

  it("sends the browser's clock, runs once for a double click, and shows no findings from a run that failed", () =>
    rig.asAdmin("admin/doctor", async (page) => {
      await see(finding(page, "Clock"), /^OK$/);
      await page.clock.setFixedTime(Date.now() + 600_000);
      const held = [];
      await page.route(doctorCalls, (route) => held.push(route));
      await Promise.all([page.waitForRequest(doctorCalls), button(page, "Run again").dblclick()]);
      await see(page, "Checking…");
      await page.evaluate(() => fetch("/healthz").then(({ status }) => status));
      assert.equal(held.length, 1);
      await held[0].abort();
      await see(page, "That did not load");
      assert.equal(await page.locator("main li").count(), 0);

      await page.unroute(doctorCalls);
      await button(page, "Try again").press("Enter");
      await see(finding(page, "Clock"), /^Warning$/);
    }));

  it("is closed to an owner", async () =>
    rig.as(await addUser(rig.server, "Bo", { role: "owner" }), "admin/doctor", async (page) => {
      await see(page, "Ask an admin for access.");
      assert.equal(await link(page, "Doctor").count(), 0);
    }));
});
