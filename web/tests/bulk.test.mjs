import assert from "node:assert/strict";
import { it } from "node:test";
import { button, card, chooseFromMenu, dialog, field, fill, see, submitDialog } from "./rig/browser.mjs";
import {
  addLinks,
  bulkButton,
  checkbox,
  countOf,
  linkRow,
  loseAnswer,
  numbered,
  phone,
  seeCodes,
  seeStatus,
  select,
} from "./rig/list.mjs";
import { scrollsSideways } from "./rig/screens.mjs";
import { suite } from "./rig/suite.mjs";

const editCalls = /api\/v1\/urls\/edit/;

async function changeTag(page, change, tag, submit = "Apply") {
  await bulkButton(page, "Tag").click();
  await field(dialog(page), "Tags").fill(tag);
  await button(dialog(page), change).click();
  await submitDialog(page, submit);
}

suite("edits of many links", {}, (rig) => {
  const stored = (code) => rig.server.api("GET", `urls/${code}`);

  it("pages, and tags, deletes and restores all that are loaded", async () => {
    await addLinks(rig.server, "many", numbered("many", 55));
    await rig.asAdmin("?tag=many", async (page) => {
      await button(page, "Show more").click();
      await select(page, "many-0");
      await button(page, "All 55").click();
      await changeTag(page, "Add", "bulk");
      assert.equal(await countOf(rig.server, "tag=bulk"), 55);
      await bulkButton(page, "Delete").click();
      await see(page, "Deleted 55 links.");
      assert.equal(await countOf(rig.server, "tag=bulk"), 0);
      await button(page, "Undo").click();
      await see(page, "Restored 55 links.");
      await seeStatus(page, "many-0", "active");
      assert.equal(await countOf(rig.server, "tag=bulk"), 55);
    });
  });

  it("keeps the tags that a teammate has added, and counts only what changed", async () => {
    await addLinks(rig.server, "team", ["ours", "theirs"]);
    await rig.asAdmin("?tag=team", async (page) => {
      await select(page, "ours", "theirs");
      await rig.server.api("PATCH", "urls/theirs", { add_tags: ["urgent", "Spring"] });
      await changeTag(page, "Add", "spring");
      await see(page, "Changed the tags of 1 link. 1 link stayed the same.");
      await see(linkRow(page, "theirs"), "urgent");
      assert.deepEqual((await stored("theirs")).tags, ["team", "urgent", "Spring"]);
      await changeTag(page, "Remove", "autumn");
      await see(page, "No link was changed.");
      await changeTag(page, "Remove", "spring");
      assert.deepEqual((await stored("theirs")).tags, ["team", "urgent"]);
    });
  });

  it("neither lifts a ban nor undoes a delete that it has not seen", async () => {
    await addLinks(rig.server, "unseen", ["banned-since", "deleted-since", "mine"]);
    await rig.asAdmin("?tag=unseen", async (page) => {
      await select(page, "banned-since", "mine");
      await rig.server.api("PATCH", "urls/banned-since", { status: "banned" });
      await bulkButton(page, "Disable").click();
      await see(page, "Disabled 1 link.");
      await seeStatus(page, "banned-since", "banned");

      await select(page, "deleted-since", "mine");
      await rig.server.api("DELETE", "urls/deleted-since");
      await bulkButton(page, "Delete").click();
      await button(page, "Undo").click();
      await see(page, "Restored 1 link.");
      assert.equal((await rig.server.visit("deleted-since")).statusCode, 410);
    });
  });

  it("previews an edit of every match, and leaves out what was created after the preview", async () => {
    await addLinks(rig.server, "sale", numbered("sale", 130));
    await rig.server.api("PATCH", "urls/sale-0", { status: "banned" });
    await rig.asAdmin("?tag=sale", async (page) => {
      await select(page, "sale-129");
      await button(page, "All 130 that match").click();
      await checkbox(page, "sale-128").click();
      await see(page, "no longer every match");
      await button(page, "All 130 that match").click();
      await bulkButton(page, "Disable").focus();
      assert.equal(await page.evaluate(() => scrollY), 0, "the list stays where it is");
      await bulkButton(page, "Disable").click();
      await see(dialog(page), "129 links will change.");
      assert.equal(await countOf(rig.server, "tag=sale&status=disabled"), 0);
      await addLinks(rig.server, "sale", ["latecomer"]);
      await submitDialog(page, "Disable 129 links");
      await see(page, "Disabled 129 links.");
      await seeStatus(page, "sale-129", "disabled");
      assert.equal(await countOf(rig.server, "tag=sale&status=disabled"), 129);
      assert.equal((await stored("latecomer")).status, "active");
      assert.equal((await stored("sale-0")).status, "banned");
    });
  });

  it("deletes and restores every match on a phone, once for a double tap", async () => {
    await addLinks(rig.server, "old", numbered("old", 60));
    const selectAll = async (page) => {
      await checkbox(page, "old-59").tap();
      await button(page, "All 60 that match").tap();
    };
    const steps = async (page) => {
      const edits = [];
      page.on("request", (request) => editCalls.test(request.url()) && edits.push(request.postDataJSON()));
      await selectAll(page);
      assert.equal(await scrollsSideways(page), false);
      await bulkButton(page, "Delete").tap();
      const { x, y } = await button(dialog(page), "Delete 60 links").boundingBox();
      await page.touchscreen.tap(x + 20, y + 10);
      await page.touchscreen.tap(x + 20, y + 10);
      await see(page, "Deleted 60 links.");
      await see(page, "No link matches");
      assert.equal(edits.filter(({ dry_run }) => !dry_run).length, 1);

      await field(page, "Status").selectOption("deleted");
      await selectAll(page);
      await bulkButton(page, "Restore").tap();
      await submitDialog(page, "Restore 60 links");
      assert.equal(await countOf(rig.server, "tag=old"), 60);
    };
    await rig.asAdmin("?tag=old", steps, phone);
  });

  it("offers a viewer only to copy the links that are shown", async () => {
    await addLinks(rig.server, "seen", numbered("seen", 51));
    const viewer = { email: "viewer@example.com", password: "a long passphrase" };
    await rig.server.api("POST", "users", { ...viewer, role: "viewer" });
    await rig.as(viewer, "?tag=seen", async (page) => {
      await select(page, "seen-50");
      await bulkButton(page, "The 50 shown").click();
      await see(page, "50 selected");
      assert.deepEqual(await card(page, "Selected links").getByRole("button").allInnerTexts(), ["", "Copy"]);
    });
  });

  it("sets an expiry, but none in the past", async () => {
    await addLinks(rig.server, "season", ["summer"]);
    await rig.asAdmin("?tag=season", async (page) => {
      await select(page, "summer");
      await chooseFromMenu(page, "More changes", "Set the expiry");
      await field(dialog(page), "Expires").fill("2020-06-01");
      await button(dialog(page), "Preview").click();
      await dialog(page).getByRole("alert").waitFor();
      await field(dialog(page), "Expires").fill("2099-06-01");
      await button(dialog(page), "Preview").click();
      await see(dialog(page), "Jun 1, 2099");
      await submitDialog(page, "Change 1 link");
      assert.match((await stored("summer")).expires_at, /^2099-06-01T21:59/);
    });
  });

  it("replaces a host, and names the links that it cannot change", async () => {
    await addLinks(rig.server, "moved", ["fine"], { long_url: "https://old.example/fine?a=1" });
    await addLinks(rig.server, "moved", ["refused"], { long_url: "https://old.example/bad/page" });
    await addLinks(rig.server, "moved", ["elsewhere"]);
    await rig.server.api("POST", "rules", { pattern: "new.example/bad" });
    await rig.asAdmin("?tag=moved", async (page) => {
      await select(page, "fine", "refused", "elsewhere");
      await chooseFromMenu(page, "More changes", "Replace a host");
      await fill(dialog(page), { "Old host": "https://old.example/", "New host": "new.example" });
      await button(dialog(page), "Preview").click();
      await see(dialog(page), "new.example/fine?a=1");
      await see(dialog(page), "1 link cannot be changed");
      await submitDialog(page, "Change 1 link");
      await see(
        dialog(page),
        "Changed the destinations of 1 link. 1 link stayed the same. 1 link could not be changed.",
      );
      await see(dialog(page), "/refused");
      await see(linkRow(page, "fine"), "new.example/fine");
      assert.equal((await stored("refused")).long_url, "https://old.example/bad/page");
    });
  });

  it("claims nothing after a lost answer, and shows the links as they are", async () => {
    await addLinks(rig.server, "lost", ["lost-a", "lost-b"]);
    await rig.asAdmin("?tag=lost", async (page) => {
      await seeCodes(page, ["lost-b", "lost-a"]);
      await select(page, "lost-a", "lost-b");
      await loseAnswer(page, editCalls);
      await bulkButton(page, "Disable").click();
      await see(page, "Some links may have changed.");
      await seeStatus(page, "lost-a", "disabled");
    });
  });

  it("shows its progress, survives a lost question, and says how far an edit came before it failed", async () => {
    await addLinks(rig.server, "long", numbered("long", 60));
    await rig.asAdmin("?tag=long", async (page) => {
      await select(page, "long-59");
      await button(page, "All 60 that match").click();
      await changeTag(page, "Add", "slow", "Preview");
      await see(dialog(page), "60 links will change.");
      const soFar = { matched: 25, changed: 25, failed: 0, errors: [], sample: [] };
      let job = { ...soFar, state: "running" };
      await page.route("**/api/v1/edits/*", (route) => route.fulfill({ json: job }));
      await page.route("**/api/v1/edits/*", (route) => route.abort(), { times: 1 });
      await button(dialog(page), "Change 60 links").click();
      await see(dialog(page), "Looked at 25 of 60 links.");
      job = { ...soFar, state: "failed", error: "UNAVAILABLE", message: "The store is down." };
      await see(page, "The store is down. Changed the tags of at least 25 links.");
    });
  });
});
