import assert from "node:assert/strict";
import { before, it } from "node:test";
import { button, card, dialog, field, fill, see, shorten, submitDialog } from "./rig/browser.mjs";
import { addLink, editAs, loseNextAnswer, storedLink, unfold } from "./rig/links.mjs";
import { addUser } from "./rig/people.mjs";
import { suite } from "./rig/suite.mjs";

const conflict = (page, label) => field(page, `Conflict over ${label}`);
const variant = (name, weight = 50) => ({ long_url: `https://example.com/${name}`, weight });

suite("editing a link", {}, (rig) => {
  let bo;
  before(async () => {
    bo = await addUser(rig.server, "Bo Berg");
  });

  async function editing(code, fields, work) {
    await addLink(rig.server, code, fields);
    await rig.asAdmin(`links/${code}`, async (page) => {
      await button(page, "Edit").click();
      await work(page);
    });
  }

  it("keeps the tags, names and fields that a teammate changed meanwhile", () =>
    editing("merged", { tags: ["old", "kept"], aliases: ["merged-1"] }, async (page) => {
      await editAs(rig.server, bo, "merged", {
        add_tags: ["theirs"],
        aliases: ["merged-1", "merged-2"],
        notes: "Bo's",
      });
      await button(page, "Remove old").click();
      await fill(dialog(page), { Tags: "mine", "More names": "merged-3", Title: "Ada's" });
      await submitDialog(page, "Save");
      await see(page, "The changes that others made meanwhile are kept too");
      const link = await storedLink(rig.server, "merged");
      assert.deepEqual(link.tags, ["kept", "theirs", "mine"]);
      assert.deepEqual(link.aliases, ["merged-1", "merged-2", "merged-3"]);
      assert.equal(link.notes, "Bo's");
      assert.equal(link.title, "Ada's");
    }));

  it("shows a teammate's change to the same field, and saves nothing until it is answered", () =>
    editing("clash", {}, async (page) => {
      await editAs(rig.server, bo, "clash", { title: "Bo's title", expires_at: "2099-06-01T10:00:00Z" });
      await unfold(page, "Dates");
      await fill(dialog(page), { Title: "Ada's title", Expires: "2098-01-01" });
      await button(page, "Save").dblclick();
      await see(conflict(page, "Title"), `${bo.email} changed “Title” to: Bo's title`);
      await see(conflict(page, "Expiry"), /Jun 1, 2099, 12:00\sPM/);
      await button(page, "Save").press("Enter");
      assert.equal(await field(dialog(page), "Title").inputValue(), "Ada's title");
      assert.equal((await storedLink(rig.server, "clash")).title, "Bo's title");

      await button(conflict(page, "Title"), "Keep mine").press("Enter");
      await button(conflict(page, "Expiry"), "Use theirs").press("Enter");
      assert.equal(await field(page, "Expires").inputValue(), "2099-06-01");
      await submitDialog(page, "Save");
      const link = await storedLink(rig.server, "clash");
      assert.equal(link.title, "Ada's title");
      assert.equal(new Date(link.expires_at).toJSON(), "2099-06-01T10:00:00.000Z");
    }));

  it("notices a teammate's new password, and a split that took the destination's place", () =>
    editing("unseen", { password: "first" }, async (page) => {
      await editAs(rig.server, bo, "unseen", { password: "second", split: [variant("a"), variant("b")] });
      await unfold(page, "Password");
      await fill(dialog(page), { "Password for visitors": "third", Destination: "example.com/mine" });
      await button(page, "Save").click();
      await see(conflict(page, "Password"), `${bo.email} set a new password`);
      await see(conflict(page, "Destination"), "50% to https://example.com/a");
    }));

  it("is saved at the second try after a lost answer, with no conflict against itself", () =>
    editing("retried", {}, async (page) => {
      await fill(dialog(page), { Destination: "Example.com", Title: "Twice", Tags: "once" });
      await unfold(page, "Rules");
      await button(page, "Add a rule").click();
      await fill(dialog(page), {
        Until: "2099-01-01",
        Systems: "iOS",
        Countries: "de",
        "Send them to": "example.com/de",
      });
      await loseNextAnswer(page, "PATCH");
      await field(dialog(page), "Title").press("Enter");
      await see(page.getByRole("alert"), "cannot be reached");
      await submitDialog(page, "Save");
      await see(page, /^Saved\.$/);
      assert.equal((await storedLink(rig.server, "retried")).long_url, "https://example.com/");
    }));

  it("refuses an expiry in the past, and a year of two digits", () =>
    editing("alive", {}, async (page) => {
      await unfold(page, "Dates");
      await field(page, "Expires").pressSequentially("060127");
      await button(page, "Save").click();
      await see(page.getByRole("alert"), "The year 27 is in the past");
      await field(page, "Expires").fill("2020-06-01");
      await button(page, "Save").click();
      await see(page.getByRole("alert"), /The expiry, Jun 1, 2020, 11:59\sPM, is in the past/);
      assert.equal((await storedLink(rig.server, "alive")).expires_at, null);
    }));

  it("offers back what was typed, when it is closed unsaved", () =>
    editing("closed", { long_url: "https://www.example.com/closed" }, async (page) => {
      await fill(dialog(page), { Title: "Nearly lost" });
      await page.keyboard.press("Escape");
      await see(page, "Discarded what you typed");
      await see(page, "www.example.com/closed");
      await button(page, "Undo").click();
      await submitDialog(page, "Save");
      await see(page, "Saved.");
      assert.equal((await storedLink(rig.server, "closed")).title, "Nearly lost");
    }));

  it("says so when the change stops the link", () =>
    editing("postponed", {}, async (page) => {
      await unfold(page, "Dates");
      await field(page, "Starts").fill("2099-06-01");
      await submitDialog(page, "Save");
      await see(page, "Saved. It is scheduled.");
    }));

  it("changes the title of a link that has expired", () =>
    editing("over", {}, async (page) => {
      await editAs(rig.server, bo, "over", { expires_at: "2020-01-01T00:00:00Z" });
      await page.reload();
      await button(page, "Edit").click();
      await field(dialog(page), "Title").fill("Last year's");
      await submitDialog(page, "Save");
      assert.equal((await storedLink(rig.server, "over")).title, "Last year's");
    }));

  it("shows only the variants that get visitors, and sends all to the last one left", () =>
    editing("tested", { split: [variant("a"), variant("b"), variant("paused", 0)] }, async (page) => {
      assert.deepEqual(await page.locator(".link-target").allInnerTexts(), ["example.com/a", "example.com/b"]);
      assert.equal(await field(page, "Destination").count(), 0);

      await button(page, "Remove variant 3").click();
      await button(page, "Remove variant 2").press("Enter");
      assert.equal(await field(page, "Destination").inputValue(), "https://example.com/a");
      await submitDialog(page, "Save");
      assert.equal((await rig.server.visit("tested")).headers.location, "https://example.com/a");
    }));

  it("of a split, in the form, reaches the variants and not an unused destination", () =>
    rig.asAdmin("", async (page) => {
      await field(page, "Long URL").fill("example.com/draft");
      await button(page, "Options").click();
      for (const title of ["A/B", "UTM"]) await unfold(page, title);
      await button(page, "Add a variant").click();
      await fill(page, { "Variant 2": "example.com/b", "Long URL": "example.com/a", Source: "mail" });
      const { split } = await shorten(page, await field(page, "Long URL").inputValue());
      assert.deepEqual(split, [variant("a?utm_source=mail"), variant("b?utm_source=mail")]);
      await see(card(page, "Your short link"), "example.com/a?utm_source=mail or example.com/b?utm_source=mail");
    }));

  it("adds a name, warns before it removes one, and shows the new fields on the link's page", () =>
    editing("menu", { aliases: ["old-menu"] }, async (page) => {
      await button(page, "Remove old-menu").click();
      await see(dialog(page), "old-menu will stop working");
      for (const title of ["Dates", "External ID"]) await unfold(page, title);
      await fill(dialog(page), {
        "More names": "mneu",
        "External ID": "table 4",
        "After it expires, go to": "example.com/closed",
      });
      await submitDialog(page, "Save");
      const details = page.locator(".link-details");
      for (const text of ["table 4", "example.com/closed"]) await see(details, text);
      assert.equal(await details.getByRole("link", { name: /mneu/ }).getAttribute("href"), `${rig.server.origin}/mneu`);
      assert.equal((await rig.server.visit("mneu")).headers.location, "https://example.com/menu");
    }));
});
