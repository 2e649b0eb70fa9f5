import assert from "node:assert/strict";
import { before, it } from "node:test";
import {
  button,
  card,
  chooseFromMenu,
  dialog,
  field,
  fill,
  row,
  see,
  shorten,
  signOut,
  submitDialog,
  submitPassword,
} from "./rig/browser.mjs";
import { addLink, linksMatching, loseNextAnswer, storedLink, unfold } from "./rig/links.mjs";
import { addUser } from "./rig/people.mjs";
import { ada } from "./rig/server.mjs";
import { suite } from "./rig/suite.mjs";

const newCard = (page) => card(page, "Your short link");

async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
  await page.keyboard.press("ControlOrMeta+V");
}

async function shortenUnanswered(page) {
  await loseNextAnswer(page, "POST");
  await field(page, "Long URL").press("Enter");
  await see(page.getByRole("alert"), "cannot be reached");
}

async function findSessionEnded(page, buttonName) {
  await page.context().clearCookies();
  await button(page, buttonName).click();
  await field(page, "Email").waitFor();
}

suite("a link's draft", {}, (rig) => {
  let bo;
  before(async () => {
    bo = await addUser(rig.server, "Bo Berg");
  });

  it("keeps its URL whatever is pasted afterwards", () =>
    rig.asAdmin("", async (page) => {
      await field(page, "Long URL").waitFor();
      await paste(page, "correct horse");
      assert.equal(await field(page, "Long URL").inputValue(), "");

      await field(page, "Long URL").fill("example.com/kept");
      await button(page, "Options").click();
      await paste(page, "like.an.address");
      await unfold(page, "Password");
      await paste(page, "sesame");
      await field(page, "Password for visitors").focus();
      await paste(page, "sesame");
      assert.equal(await field(page, "Long URL").inputValue(), "example.com/kept");
      assert.equal(await field(page, "Password for visitors").inputValue(), "sesame");
    }));

  it("takes a date without a time as that whole day, in the user's zone", () =>
    rig.asAdmin(
      "",
      async (page) => {
        await button(page, "Options").click();
        await unfold(page, "Dates");
        await field(page, "Starts").pressSequentially("06012099");
        await field(page, "Expires").pressSequentially("06022099");
        await button(page, "Options 2").click();
        const created = await shorten(page, "example.com/dated");
        assert.equal(new Date(created.starts_at).toJSON(), "2099-05-31T15:00:00.000Z");
        assert.equal(new Date(created.expires_at).toJSON(), "2099-06-02T14:59:00.000Z");
      },
      { timezoneId: "Asia/Tokyo" },
    ));

  it("is not sent with half a date, even when Options is closed", () =>
    rig.asAdmin("", async (page) => {
      await field(page, "Long URL").fill("example.com/half-dated");
      await button(page, "Options").click();
      await unfold(page, "Dates");
      await field(page, "Expires").pressSequentially("0602");
      await button(page, "Options").click();
      await button(page, "Shorten").click();
      await page.locator("[type=date]:focus").waitFor();
      assert.deepEqual(await linksMatching(rig.server, "half-dated"), []);

      await button(page, "Clear “Expires”").click();
      assert.equal((await shorten(page, "example.com/half-dated")).expires_at, null);
    }));

  it("makes one link of a double tap", () =>
    rig.asAdmin(
      "",
      async (page) => {
        await field(page, "Long URL").fill("example.com/tapped");
        const { x, y } = await button(page, "Shorten").boundingBox();
        for (const _ of [1, 2]) await page.touchscreen.tap(x + 10, y + 10);
        await newCard(page).waitFor();
        assert.equal((await linksMatching(rig.server, "tapped")).length, 1);
      },
      { hasTouch: true, viewport: { width: 390, height: 844 } },
    ));

  it("makes no second link after a lost answer, even across a reload", () =>
    rig.asAdmin("", async (page) => {
      await field(page, "Long URL").fill("example.com/lost");
      await shortenUnanswered(page);
      await page.reload();
      await button(page, "Shorten").click();
      await newCard(page).waitFor();
      assert.equal((await linksMatching(rig.server, "example.com/lost")).length, 1);

      await shorten(page, "example.com/lost");
      assert.equal((await linksMatching(rig.server, "example.com/lost")).length, 2);
    }));

  it("never shows a lost answer's link as it no longer is", () =>
    rig.asAdmin("", async (page) => {
      const retryAfter = async (name, method, changes) => {
        await field(page, "Long URL").fill(`example.com/${name}`);
        await shortenUnanswered(page);
        const [{ short_code }] = await linksMatching(rig.server, name);
        await rig.server.api(method, `urls/${short_code}`, changes);
        await field(page, "Long URL").press("Enter");
      };
      await retryAfter("mistyped", "PATCH", { long_url: "https://example.com/mended" });
      await see(newCard(page), "example.com/mended");

      await retryAfter("removed", "DELETE");
      await see(newCard(page), "example.com/removed");
      assert.equal((await linksMatching(rig.server, "removed")).length, 1);
    }));

  it("says that the link exists, if it was changed after a lost answer", () =>
    rig.asAdmin("", async (page) => {
      await field(page, "Long URL").fill("example.com/rethought");
      await shortenUnanswered(page);
      await button(page, "Options").click();
      await field(page, "Title").fill("An afterthought");
      await button(page, "Shorten").click();
      await see(page.getByRole("alert"), "Your earlier try did create a link");
      await row(page, "example.com/rethought").waitFor();
      assert.equal((await linksMatching(rig.server, "rethought")).length, 1);
    }));

  it("gives the link the password of the last try", () =>
    rig.asAdmin("", async (page) => {
      await button(page, "Options").click();
      await unfold(page, "Password");
      await fill(page, { "Long URL": "example.com/locked", Alias: "locked", "Password for visitors": "first" });
      await shortenUnanswered(page);
      await field(page, "Password for visitors").fill("second");
      await button(page, "Shorten").click();
      await newCard(page).waitFor();
      const body = new URLSearchParams({ password: "second" });
      const answer = await fetch(`${rig.server.origin}/locked`, { method: "POST", body, redirect: "manual" });
      assert.equal(answer.headers.get("Location"), "https://example.com/locked");
    }));

  it("outlasts the session, but for its password, which must be typed again", () =>
    rig.asAdmin("", async (page) => {
      await button(page, "Options").click();
      await unfold(page, "Password");
      await fill(page, { "Long URL": "example.com/later", Title: "Half done", "Password for visitors": "sesame" });
      await findSessionEnded(page, "Shorten");
      assert.doesNotMatch(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage])), /sesame/);

      await submitPassword(page, ada);
      assert.equal(await field(page, "Long URL").inputValue(), "example.com/later");
      await button(page, "Shorten").click();
      assert.deepEqual(await linksMatching(rig.server, "example.com/later"), []);

      await field(page, "Password for visitors").fill("sesame");
      const created = await shorten(page, "example.com/later");
      assert.equal(created.title, "Half done");
      assert.equal(created.has_password, true);
    }));

  it("is not shown to the next user, nor kept after signing out", () =>
    rig.asAdmin("", async (page) => {
      await field(page, "Long URL").fill("example.com/private");
      await findSessionEnded(page, "Shorten");
      await submitPassword(page, bo);
      assert.equal(await field(page, "Long URL").inputValue(), "");

      await field(page, "Long URL").fill("example.com/private-too");
      await signOut(page);
      assert.doesNotMatch(await page.evaluate(() => JSON.stringify([sessionStorage, localStorage])), /private/);
    }));

  it("of an edit outlasts the session too", async () => {
    await addLink(rig.server, "paused", { password: "old" });
    await rig.asAdmin("links/paused", async (page) => {
      await button(page, "Edit").click();
      await unfold(page, "Password");
      await fill(dialog(page), { Title: "Typed before", "Password for visitors": "new" });
      await findSessionEnded(page, "Save");
      await submitPassword(page, ada);
      await see(dialog(page), "Your session ended");
      await button(page, "Keep the old password").click();
      await submitDialog(page, "Save");
      const link = await storedLink(rig.server, "paused");
      assert.equal(link.title, "Typed before");
      assert.equal(link.has_password, true);
    });
  });

  it("leaves a card that follows the link's edits, deletion and return", () =>
    rig.asAdmin("", async (page) => {
      const { short_code } = await shorten(page, "example.com/first");
      const menu = new RegExp(`Actions for .*${short_code}`);
      await chooseFromMenu(page, menu, "Edit");
      await field(dialog(page), "Destination").fill("example.com/second");
      await submitDialog(page, "Save");
      await see(newCard(page), "example.com/second");

      await chooseFromMenu(page, menu, "Delete");
      await newCard(page).waitFor({ state: "hidden" });
      await button(page, "Undo").click();
      await newCard(page).waitFor();
    }));

  it("offers to restore a deleted alias, when it is typed and when it is sent", async () => {
    for (const code of ["typed", "sent"]) {
      await addLink(rig.server, code);
      await rig.server.api("DELETE", `urls/${code}`);
    }
    await rig.as(bo, "", async (page) => {
      await button(page, "Options").click();
      await field(page, "Alias").fill("typed");
      await button(page, "Restore it").click();
      await see(newCard(page), "example.com/typed");
      assert.equal((await storedLink(rig.server, "typed")).status, "active");

      await button(page, "Options").click();
      await fill(page, { Alias: "sent", "Long URL": "example.com/another" });
      await button(page, "Shorten").click();
      await button(page.getByRole("alert"), "Restore").click();
      await see(page, "As before, it leads to example.com/sent");
      await row(page, "example.com/sent").waitFor();
    });
  });

  it("starts on the workspace's default domain, whichever was used last", async () => {
    const { api, origin } = rig.server;
    await api("POST", "domains", { host: "go.example.org" });
    await rig.as(bo, "", async (page) => {
      assert.equal((await shorten(page, "example.com/usual")).short_url.startsWith(origin), true);
      await field(page, "Long URL").fill("example.com/typed-before");
      await api("PATCH", "workspaces/default", { default_domain: "go.example.org" });
      await page.reload();
      assert.equal((await shorten(page, "example.com/branded")).domain, "go.example.org");
    });
    await api("PATCH", "workspaces/default", { default_domain: null });
  });
});

suite("a server with users and no admin", { admin: false }, (rig) => {
  it("asks for a sign-in when a session ends", async () => {
    await rig.as(await addUser(rig.server, "Bo Berg"), "sign-in", async (page) => {
      await field(page, "Long URL").fill("example.com/later");
      await findSessionEnded(page, "Shorten");
      assert.equal(await page.getByText("no admin yet").count(), 0);
    });
  });
});
