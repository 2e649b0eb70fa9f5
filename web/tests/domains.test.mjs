import assert from "node:assert/strict";
import { it } from "node:test";
import { awaitCertificate } from "./rig/authority.mjs";
import { button, link, row, see, send, signIn } from "./rig/browser.mjs";
import { addUser } from "./rig/people.mjs";
import { awaitingDns, everyState, ordering, pretendDomains, statusOf } from "./rig/statuses.mjs";
import { suite } from "./rig/suite.mjs";

const stateOf = (page, host) => page.getByRole("group", { name: `State of ${host}`, exact: true });
const checkAgain = (page, host) => button(page, `Check again: ${host}`);
const marksOf = (page, host) => stateOf(page, host).locator(".badge").allTextContents();

async function recordsOf(page, host) {
  const records = await stateOf(page, host).getByRole("listitem").all();
  return Promise.all(records.map(async (record) => (await record.locator("code").allTextContents()).join(" ")));
}

const shown = (time) =>
  new Date(time).toLocaleString("en-US", { dateStyle: "medium", timeStyle: "short", timeZone: "Europe/Stockholm" });

function callsTo(page, ending) {
  const calls = [];
  page.on("request", (request) => new URL(request.url()).pathname.endsWith(ending) && calls.push(request.url()));
  return calls;
}

/** Once it returns, the test has heard of every call that the page made before. */
const roundTrip = (page) => page.evaluate(() => fetch("/healthz").then(({ status }) => status));

const setHidden = (page, hidden) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }, hidden);

suite("the Domains screen", { acme: true }, (rig) => {
  it("leads from a new domain, by the records that it gives, to a certificate", () =>
    rig.asAdmin(
      "settings/domains",
      async (page) => {
        await see(stateOf(page, "linnet.test"), /^Valid$/);
        assert.deepEqual(await marksOf(page, "linnet.test"), ["Points here", "Valid"]);

        const host = "go.brand.test";
        await send(page, "Add a domain", { Domain: host }, "Add");
        await see(stateOf(page, host), /^No records$/);
        assert.deepEqual(await recordsOf(page, host), [`A ${host} 127.0.0.1`, `CNAME ${host} linnet.test`]);
        await button(stateOf(page, host), "Copy the value 127.0.0.1").click();
        await button(page, "Copied").waitFor();
        await rig.dns.point(host, await page.evaluate(() => navigator.clipboard.readText()));

        await checkAgain(page, host).click();
        await see(stateOf(page, host), /^Valid$/);
        const { expires_at, renews_at } = await awaitCertificate(rig.server, host);
        await see(stateOf(page, host), `Expires ${shown(expires_at)} · Renewal due ${shown(renews_at)}`);
        assert.deepEqual(await recordsOf(page, host), []);
      },
      { permissions: ["clipboard-read", "clipboard-write"] },
    ));

  it("shows the authority's error, a domain that leads elsewhere, and a www.", async () => {
    for (const host of ["refused.test", "both.test", "www.both.test"]) await rig.dns.point(host);
    await rig.dns.point("away.test", "127.0.0.2");
    for (const host of ["refused.test", "both.test", "away.test"]) await rig.server.api("POST", "domains", { host });
    await awaitCertificate(rig.server, "both.test");
    await rig.asAdmin("settings/domains", async (page) => {
      await see(stateOf(page, "refused.test"), /^Failed$/);
      await see(stateOf(page, "refused.test").locator("code"), /forbidden by policy/);
      await see(stateOf(page, "refused.test"), /^Next try /);

      await see(stateOf(page, "away.test"), "in place of what now leads to 127.0.0.2");
      assert.deepEqual(await marksOf(page, "away.test"), ["Does not lead here", "Waiting"]);
      assert.deepEqual(await recordsOf(page, "away.test"), ["A away.test 127.0.0.1"]);

      const www = stateOf(page, "both.test").locator(".www");
      await see(www, /^www\.both\.test$/);
      await see(www, /^Valid$/);
    });
  });

  it("lets an owner check once for a double tap, and asks nothing about a claim", async () => {
    await rig.server.api("POST", "workspaces", { name: "press" });
    const owner = await addUser(rig.server, "Bo", { role: "owner", workspace: "press" });
    const work = async (page) => {
      await see(stateOf(page, "linnet.test"), /^Valid$/);
      const [checks, looks] = [callsTo(page, "/check"), callsTo(page, "/claimed.test/status")];
      await send(page, "Add a domain", { Domain: "claimed.test" }, "Add");
      await see(row(page, "claimed.test"), "add this TXT record");
      await page.waitForTimeout(500);
      await checkAgain(page, "linnet.test").scrollIntoViewIfNeeded();
      const { x, y } = await checkAgain(page, "linnet.test").boundingBox();
      // However slow the machine, both taps come before the answer.
      let taps;
      await page.route("**/check?*", (route) => taps.then(() => route.continue()));
      const tap = () => page.touchscreen.tap(x + 20, y + 20);
      taps = tap().then(tap);
      await taps;
      await see(page.getByRole("status"), "Checked. DNS: Points here. Certificate: Valid.");
      await roundTrip(page);
      assert.deepEqual([checks.length, looks.length], [1, 0]);
    };
    await rig.as(owner, "settings/domains", work, { hasTouch: true, viewport: { width: 390, height: 844 } });
  });

  it("is closed to a viewer", async () =>
    rig.as(await addUser(rig.server, "Vi", { role: "viewer" }), "settings/domains", async (page) => {
      await see(page, "Your role does not allow this");
      assert.equal(await link(page, "Domains").count(), 0);
    }));
});

suite("the Domains screen, with made-up states,", {}, (rig) => {
  const pretending = (statuses, answer, work) =>
    rig.browser.visit(async (page) => {
      await page.clock.install();
      await pretendDomains(page, statuses, answer);
      await signIn(page, `${rig.server.origin}/app/settings/domains`);
      await work(page);
    });

  /** Lets the page's time pass in steps, between which answers can arrive. */
  async function pass(page, seconds) {
    for (let left = seconds; left > 0; left -= 5) {
      await page.clock.runFor(5000);
      await roundTrip(page);
    }
  }

  it("tells a failing renewal from an expiry, and gives records only where they would help", () => {
    const closed = statusOf("closed.example", { state: "elsewhere", message: "Nothing answers on port 80." });
    return pretending([...everyState, closed], undefined, async (page) => {
      await see(page, closed.dns.message);
      await see(stateOf(page, "stuck.example"), /^Expires .* · Next try /);
      await see(stateOf(page, "stuck.example"), "CAA record");
      assert.deepEqual(await marksOf(page, "stuck.example"), ["Points here", "Valid, but not renewed"]);
      await see(stateOf(page, "lapsed.example"), /^Expired \w+ \d/);
      assert.deepEqual(await marksOf(page, "lapsed.example"), ["Not known", "Expired"]);

      const { host } = everyState[1];
      await see(stateOf(page, host), "Make these records");
      const records = [`A ${host} 203.0.113.7`, `AAAA ${host} 2001:db8::7`, `CNAME ${host} sho.example`];
      assert.deepEqual(await recordsOf(page, host), records);
      for (const other of ["closed.example", "lapsed.example"]) assert.deepEqual(await recordsOf(page, other), []);
    });
  });

  it("refreshes ever more slowly while it waits, not in a hidden tab, and not once all is well", () => {
    const host = "new.example";
    let status = awaitingDns(host);
    const answer = (asked, usual) => (asked === host ? status : usual);
    return pretending([status], answer, async (page) => {
      await see(page, "No records");
      await see(page, "Points here");
      const calls = callsTo(page, "/status");
      await pass(page, 100);
      assert.ok(calls.length >= 2 && calls.length <= 4, `${calls.length} calls`);

      await setHidden(page, true);
      await roundTrip(page);
      calls.length = 0;
      status = ordering(host);
      await pass(page, 90);
      assert.deepEqual(calls, []);
      await setHidden(page, false);
      await see(page, "On its way");

      status = statusOf(host);
      await pass(page, 5);
      await see(stateOf(page, host), /^Valid$/);
      calls.length = 0;
      await pass(page, 90);
      assert.deepEqual(calls, []);
    });
  });

  it("asks about 100 domains three at a time, and refreshes one a second", () => {
    const statuses = Array.from({ length: 100 }, (_, number) => ordering(`d${number}.example`));
    const starts = [];
    let [open, most] = [0, 0];
    const asked = new Set();
    const answer = async (host, usual) => {
      if (asked.has(host)) {
        starts.push(performance.now());
        return usual;
      }
      asked.add(host);
      most = Math.max(most, ++open);
      await new Promise((resolve) => setTimeout(resolve, asked.size < 10 ? 200 : 0));
      open--;
      return usual;
    };
    return pretending(statuses, answer, async (page) => {
      await page.locator(".host-facts").nth(100).waitFor();
      while (starts.length < 2) await page.waitForResponse("**/status?*");
      assert.equal(most, 3);
      assert.ok(starts[1] - starts[0] > 950, `${starts[1] - starts[0]} ms apart`);
    });
  });

  it("says of a call that failed only that it did, and keeps the state from before", () => {
    const host = "new.example";
    let isDown = true;
    const answer = (asked, usual) => (asked === host && isDown ? null : usual);
    return pretending([ordering(host)], answer, async (page) => {
      await see(stateOf(page, host), "Its state did not load. The server cannot be reached.");
      assert.deepEqual(await marksOf(page, host), []);
      await checkAgain(page, host).click();
      await see(stateOf(page, host).getByRole("alert"), "The server cannot be reached.");
      assert.deepEqual(await marksOf(page, host), []);

      isDown = false;
      await checkAgain(page, host).press("Enter");
      await see(stateOf(page, host), "On its way");
      isDown = true;
      await page.clock.runFor(2000);
      await see(stateOf(page, host), /^As of .*A newer state did not load/);
      assert.deepEqual(await marksOf(page, host), ["Points here", "On its way"]);

      await checkAgain(page, host).press("Enter");
      await stateOf(page, host).getByRole("alert").waitFor();
      isDown = false;
      await page.clock.runFor(5000);
      await stateOf(page, host).getByRole("alert").waitFor({ state: "detached" });
    });
  });
});
