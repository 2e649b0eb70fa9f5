import assert from "node:assert/strict";
import { it } from "node:test";
import { OAuth2Server } from "oauth2-mock-server";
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
import { startServer } from "./rig/server.mjs";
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

  it("signs in through OpenID Connect", async (test) => {
    const issuer = new OAuth2Server();
    await issuer.issuer.keys.generate("RS256");
    await issuer.start(0, "127.0.0.1");
    test.after(() => issuer.stop());
    issuer.issuer.url = `http://127.0.0.1:${issuer.address().port}`;
    issuer.service.on("beforeTokenSigning", ({ payload }) =>
      Object.assign(payload, { email: "grace@example.com", email_verified: true, name: "Grace" }),
    );
    const server = await startServer({
      "auth.issuer": issuer.issuer.url,
      "auth.oidc_client_id": "linnet",
      "auth.oidc_client_secret": "the-client-secret",
      "auth.oidc_name": "Acme ID",
      "auth.oidc_signup": true,
    });
    try {
      await server.addAdmin();
      await rig.browser.visit(async (page) => {
        await page.goto(server.origin);
        await link(page, "Continue with Acme ID").click();
        await link(page, "Grace").waitFor();
        await shorten(page, "example.com/by-grace");
        assert.equal(await link(page, "Moderation").count(), 0);
      });
    } finally {
      await server.stop();
    }
  });

  it("brings in an invited viewer, who can only read", () =>
    rig.asAdmin("settings/members", async (page) => {
      await button(page, "Invite").click();
      await field(page, "Email").fill("cy@example.com");
      await field(page, "Role").selectOption("viewer");
      await button(page, "Create the invitation").click();
      const invitation = await dialog(page).locator("code").textContent();
      await rig.browser.visit(async (guest) => {
        await guest.goto(invitation);
        await fill(guest, { "Your name": "Cy", Password: "another passphrase" });
        await button(guest, "Join").click();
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
