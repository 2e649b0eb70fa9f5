import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { it } from "node:test";
import {
  button,
  card,
  dialog,
  downloaded,
  field,
  fill,
  link,
  see,
  seeHeading,
  shorten,
  signIn,
} from "./rig/browser.mjs";
import { linksMatching, loseNextAnswer } from "./rig/links.mjs";
import { ada } from "./rig/server.mjs";
import { suite } from "./rig/suite.mjs";

const settings = { "auth.anonymous": true, "limits.anonymous_per_hour": 10, "limits.challenge_percent": 10 };

suite("ways in", { settings }, (rig) => {
  it("lets anybody shorten, and solves the challenge even on plain http", () =>
    rig.browser.visit(async (page) => {
      const statuses = [];
      page.on("response", (response) => response.url().endsWith("/urls") && statuses.push(response.status()));
      await page.goto("http://linnet.test/");
      assert.equal(await page.evaluate(() => isSecureContext), false);
      await shorten(page, "example.com/first");
      const { short_code } = await shorten(page, "example.com/second");
      assert.deepEqual(statuses, [201, 403, 201]);
      assert.equal((await rig.server.visit(short_code)).headers.location, "https://example.com/second");

      assert.match(await downloaded(page, () => button(page, "Download the QR code as SVG").click()), /^<svg/);
      assert.match(await downloaded(page, () => button(page, "Download the QR code as PNG").click()), /^.PNG/);
      await button(card(page, "Your short link"), "Copy").click();
      await button(page, "Copied").waitFor();
      await link(page, "Sign in").click();
      await seeHeading(page, "Sign in");
    }));

  it("makes no second link for a visitor whose answer was lost", () =>
    rig.browser.visit(async (page) => {
      await page.goto(rig.server.origin);
      await field(page, "Long URL").fill("example.com/lost");
      await loseNextAnswer(page, "POST");
      await field(page, "Long URL").press("Enter");
      await see(page.getByRole("alert"), "cannot be reached");
      await shorten(page, "example.com/lost");
      assert.equal((await linksMatching(rig.server, "example.com/lost")).length, 1);
    }));

  it("brings in an invited viewer, who can only read", () =>
    rig.asAdmin("settings/members", async (page) => {
      await button(page, "Invite").click();
      await field(page, "Email").fill("cy@example.com");
      await field(page, "Role").selectOption("viewer");
      await button(page, "Create the invitation").click();
      const invitation = await dialog(page).locator("code").textContent();
      await rig.browser.visit(async (guest) => {
        await guest.goto(invitation);
        await fill(guest, { "Your name": "Cy", "Choose a password": "another passphrase" });
        await button(guest, "Make an account and join").click();
        await link(guest, "Continue").click();
        await seeHeading(guest, "Links");
        assert.equal(await field(guest, "Long URL").count(), 0);
        await guest.goto(`${rig.server.origin}/app/settings/keys`);
        await see(guest, "Your role does not allow this");
      });
    }));

  it("asks for the password when the session ends, and returns to the same page", () =>
    rig.asAdmin("account", async (page) => {
      await seeHeading(page, "Account");
      await page.context().clearCookies();
      await link(page, "API keys").click();
      await seeHeading(page, "Sign in");
      await signIn(page, page.url());
      await seeHeading(page, "API keys");
    }));

  it("keeps the chosen theme, and otherwise follows the system's", () =>
    rig.browser.visit(async (page) => {
      const painted = (theme) => page.locator(`html[data-theme=${theme}]`).waitFor();
      await page.goto(rig.server.origin);
      await button(page, "Dark theme").click();
      await page.reload();
      await painted("dark");
      await button(page, "System theme").click();
      await painted("light");
      await page.emulateMedia({ colorScheme: "dark" });
      await painted("dark");
    }));
});

/** Uses up the 60 wrong passwords that an account or a link may have in a minute, 5 from each address. */
async function guessFromElsewhere(url, body) {
  for (let guess = 0; guess < 60; guess++) {
    const headers = { "X-Forwarded-For": `18.9.0.${1 + (guess % 12)}` };
    await (await fetch(url, { method: "POST", headers, body })).arrayBuffer();
  }
}

function statusesOfPosts(page) {
  const statuses = [];
  page.on("response", (response) => response.request().method() === "POST" && statuses.push(response.status()));
  return statuses;
}

async function submitSignIn(page, password) {
  await fill(page, { Email: ada.email, Password: password });
  await button(page, "Sign in").click();
}

suite("an account whose password others guess at", {}, (rig) => {
  it("lets in a browser that it knows, and any other that solves a challenge", () =>
    rig.asAdmin("", async (known) => {
      await known.context().clearCookies({ name: "linnet_session" });
      await guessFromElsewhere(
        `${rig.server.origin}/api/v1/sessions`,
        JSON.stringify({ email: ada.email, password: "wrong" }),
      );
      const ofKnown = statusesOfPosts(known);
      await signIn(known, `${rig.server.origin}/app/`);
      assert.deepEqual(ofKnown, [201]);

      await rig.browser.visit(async (page) => {
        const statuses = statusesOfPosts(page);
        const notice = page.getByRole("status").filter({ hasText: "short calculation" });
        await page.route("**/api/v1/challenge", (route) => notice.waitFor().then(() => route.continue()));
        await page.goto("http://linnet.test/app/");
        await submitSignIn(page, "not the password");
        await page.getByRole("alert").waitFor();
        assert.deepEqual(statuses, [429, 401]);
        assert.equal(await notice.count(), 0);

        await submitSignIn(page, ada.password);
        await seeHeading(page, "Links");
        assert.deepEqual(statuses, [429, 401, 429, 201]);
      });
    }));

  it("tries only once more, and then shows the refusal", () =>
    rig.browser.visit(async (page) => {
      const statuses = statusesOfPosts(page);
      const json = { error: "RATE_LIMITED", message: "Try again in a minute." };
      await page.route("**/api/v1/sessions", (route) => route.fulfill({ status: 429, json }));
      await page.goto(`${rig.server.origin}/app/`);
      await submitSignIn(page, ada.password);
      await see(page.getByRole("alert"), json.message);
      assert.deepEqual(statuses, [429, 429]);
    }));
});

/** A proxy that loses the answer to the first POST, as a slow network seems to. It emits "withheld" then. */
async function startSlowNetwork(origin) {
  let hasWithheld = false;
  const proxy = http.createServer((request, response) => {
    const { method, headers, url } = request;
    const onward = http.request(origin + url, { method, headers }, (answer) => {
      if (method === "POST" && !hasWithheld) {
        hasWithheld = true;
        proxy.emit("withheld", answer.resume().statusCode);
      } else {
        answer.pipe(response.writeHead(answer.statusCode, answer.headers));
      }
    });
    request.pipe(onward);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return proxy;
}

suite("a guarded link", { settings: { "safety.allow_private_targets": true }, admin: false }, (rig) => {
  const create = (fields) => rig.server.api("POST", "urls", { long_url: rig.target.origin, ...fields });

  it("whose password others guess at opens for a browser that solves its challenge, even on plain http", () =>
    rig.browser.visit(async (page) => {
      const { short_code, short_url } = await create({ password: "beans" });
      const submit = async () => {
        await field(page, "Password").fill("beans");
        const [answer] = await Promise.all([
          page.waitForResponse(`**/${short_code}`),
          page.waitForEvent("load"),
          button(page, "Open the link").click(),
        ]);
        return answer.status();
      };
      await page.goto(short_url);
      await guessFromElsewhere(short_url, new URLSearchParams({ password: "wrong" }));
      assert.equal(await submit(), 429);
      assert.equal(await submit(), 303);
      await see(page, "You have arrived");

      // A form that is opened past the ceiling has its challenge from the start.
      await page.goto(`http://linnet.test/${short_code}`);
      assert.equal(await page.evaluate(() => isSecureContext), false);
      assert.equal(await submit(), 303, "on plain http");
    }));

  // Only a browser that passes for a bot gets the button.
  const forms = { button: {}, "password form": { password: "beans" } };
  const phone = { hasTouch: true, userAgent: "Mozilla/5.0 (X11; Linux x86_64) HeadlessChrome/140.0.0.0" };
  for (const [form, fields] of Object.entries(forms)) {
    it(`for one visit opens after a double tap on its ${form}, and for nobody else`, async (test) => {
      const { short_code } = await create({ max_clicks: 1, ...fields });
      const network = await startSlowNetwork(rig.server.origin);
      test.after(() => network.close().closeAllConnections());
      await rig.browser.visit(async (page) => {
        await page.goto(`http://127.0.0.1:${network.address().port}/${short_code}`);
        if (fields.password) await field(page, "Password").fill(fields.password);
        // A locator's tap would wait for the first tap's page.
        const { x, y, width, height } = await button(page, "Open the link").boundingBox();
        const tap = () => page.touchscreen.tap(x + width / 2, y + height / 2);
        const [[firstStatus]] = await Promise.all([once(network, "withheld"), tap()]);
        assert.equal(firstStatus, 303);
        const [second] = await Promise.all([page.waitForResponse(`**/${short_code}`), tap()]);
        assert.equal(second.status(), 303);
        await see(page, "You have arrived");
      }, phone);
      assert.equal((await rig.server.visit(short_code)).statusCode, 403);
    });
  }
});

suite("a server under a path", { settings: { "http.base_url": "http://linnet.test/s" } }, (rig) => {
  it("keeps every address under it", () =>
    rig.browser.visit(async (page) => {
      const paths = [];
      page.on("request", (request) => paths.push(new URL(request.url()).pathname));
      await signIn(page, "http://linnet.test/s/app/");
      await button(page, "Options").click();
      await field(page, "Alias").fill("påsk/menu");
      await shorten(page, "example.com/easter");
      await link(page, "Stats").click();
      await page.reload();
      await seeHeading(page, "linnet.test/s/påsk/menu");
      await page.locator(".map svg").waitFor();
      assert.deepEqual(
        paths.filter((path) => !path.startsWith("/s/")),
        [],
      );
    }));
});
