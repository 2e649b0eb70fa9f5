import assert from "node:assert/strict";
import { it } from "node:test";
import {
  button,
  card,
  chooseFromMenu,
  field,
  link,
  row,
  see,
  seeHeading,
  send,
  shorten,
  signOut,
  submitDialog,
} from "./rig/browser.mjs";
import { addAuthenticator, addUnprovenUser, addUser, person, sessionOf, totpCode, turnOnTotp } from "./rig/people.mjs";
import { suite } from "./rig/suite.mjs";

const day = 24 * 60 * 60 * 1000;

suite("single sign-on", { provider: true, named: true, settings: { "auth.oidc_signup": true } }, (rig) => {
  async function viaProvider(page, user, path = "", claims = {}) {
    rig.provider.signsIn(user, claims);
    await page.goto(`${rig.server.origin}/app/${path}`);
    await link(page, "Continue with Acme ID").click();
  }

  /** Signs in, and waits until the browser knows when the session ends. */
  async function startSession(page, user) {
    await viaProvider(page, user);
    await page.waitForFunction(() => localStorage.getItem("linnet.provider-session-ends"));
    await see(page, "No links yet");
  }

  async function letSessionRunOut(page) {
    await page.clock.setFixedTime(Date.now() + day);
    await page.context().clearCookies();
  }

  function departuresOf(page) {
    const departures = [];
    page.on("request", (request) => request.url().includes("/oidc/start") && departures.push(request.url()));
    return departures;
  }

  it("makes a user, and returns to the page that was asked for", () =>
    rig.browser.visit(async (page) => {
      await viaProvider(page, person("Grace"), "?q=beans");
      await link(page, "Grace").waitFor();
      assert.equal(await field(page, "Search links").inputValue(), "beans");
      await shorten(page, "example.com/by-grace");
      assert.equal(await link(page, "Moderation").count(), 0);
    }));

  it("asks the provider again by itself when the session has run out", () =>
    rig.browser.visit(async (page) => {
      await startSession(page, person("Bo"));
      const departures = departuresOf(page);
      await letSessionRunOut(page);
      await link(page, "API keys").click();
      await see(page, "No keys yet");
      assert.equal(departures.length, 1);
    }));

  it("asks only once if the provider refuses", () =>
    rig.browser.visit(async (page) => {
      await startSession(page, person("Cy"));
      const departures = departuresOf(page);
      rig.provider.signsIn(person("Cy"), { aud: "another client" });
      await letSessionRunOut(page);
      await link(page, "API keys").click();
      await seeHeading(page, "You are not signed in");
      await page.goto(`${rig.server.origin}/app/`);
      await seeHeading(page, "Sign in");
      assert.equal(departures.length, 1);
    }));

  it("does not ask again after signing out, or after a session was ended early", () =>
    rig.browser.visit(async (page) => {
      await startSession(page, person("Di"));
      await page.evaluate(() =>
        fetch("/api/v1/sessions/current", { method: "DELETE", headers: { "X-Requested-With": "linnet" } }),
      );
      await link(page, "API keys").click();
      await seeHeading(page, "Sign in");

      await startSession(page, person("Di"));
      await page.clock.setFixedTime(Date.now() + day);
      await signOut(page);
    }));

  it("waits for the code of a user who has a second factor here", async () => {
    const ed = await addUser(rig.server, "Ed");
    const { secret } = await turnOnTotp(rig.server, ed);
    await rig.browser.visit(async (page) => {
      await viaProvider(page, ed, "overview");
      await button(page, "Start again").click();
      await link(page, "Continue with Acme ID").click();
      await field(page, "Code").fill(totpCode(secret, { step: 1 }));
      await button(page, "Confirm").click();
      await seeHeading(page, "Overview");
    });
  });

  it("takes a passkey, which a user with no password adds just after signing in", () =>
    rig.browser.visit(async (page) => {
      await addAuthenticator(page);
      await viaProvider(page, person("Flo"), "account");
      await send(page, "Add a passkey", {}, "Add");
      await button(page, "Done").click();
      assert.equal(await card(page, "Password").count(), 0);
      await signOut(page);
      await link(page, "Continue with Acme ID").click();
      await seeHeading(page, "Confirm that it is you");
      await button(page, "Use a passkey").click();
      await seeHeading(page, "Links");
    }));

  it("proves the address of a user who is signed in, who keeps their password", async () => {
    const gus = await addUnprovenUser(rig.server, "Gus");
    rig.provider.signsIn(gus);
    await rig.as(gus, "account", async (page) => {
      await link(page, "Prove it with Acme ID").click();
      await see(card(page, "Email address"), /^Proven$/);
      await card(page, "Password").waitFor();
    });
  });

  it("suspends the keys of an account that it takes over, until an admin vouches for it", async () => {
    const { api } = rig.server;
    await api("POST", "workspaces", { name: "shop" });
    const ivy = await addUnprovenUser(rig.server, "Ivy", { role: "owner", workspace: "shop" });
    const { key } = await api("POST", "keys", { name: "till" }, await sessionOf(rig.server, ivy));
    await rig.browser.visit(async (page) => {
      await viaProvider(page, ivy);
      await see(card(page, "Your invitations"), "API keys were suspended");
      await Promise.all([page.waitForEvent("load"), button(page, "Join shop").click()]);
      await link(page, "API keys").click();
      await see(row(page, "till"), /^Suspended$/);
      await see(row(page, "till"), "an admin can restore it");
      await link(page, "Audit log").click();
      await see(page, "Single sign-on suspended the key “till”");
    });
    await assert.rejects(api("GET", "me", undefined, key), /UNAUTHORIZED/);
    await rig.asAdmin("admin/users", async (page) => {
      await see(row(page, "Ivy"), "Keys suspended");
      await chooseFromMenu(page, "Actions for Ivy", "Restore suspended keys");
      await submitDialog(page, "Restore");
      await page.getByText("Keys suspended").waitFor({ state: "detached" });
    });
    assert.equal((await api("GET", "me", undefined, key)).workspace, "shop");
  });

  it("brings an invited user back to their invitation, even if the provider has not verified their address", async () => {
    const hal = person("Hal");
    await rig.server.api("POST", "workspaces", { name: "press" });
    const { key } = await rig.server.api("POST", "keys?workspace=press", { name: "owner", role: "owner" });
    const { token } = await rig.server.api("POST", "invitations", { email: hal.email }, key);
    await rig.browser.visit(async (page) => {
      await viaProvider(page, hal, `invitation#${token}`, { email_verified: false });
      await button(page, "Join").click();
      assert.equal((await shorten(page, "example.com/by-hal")).workspace, "press");
    });
  });
});
