import assert from "node:assert/strict";
import { it } from "node:test";
import { button, dialog, field, link, row, see, send, submitDialog } from "./rig/browser.mjs";
import { addLinks, loseAnswer, seeCodes } from "./rig/list.mjs";
import { suite } from "./rig/suite.mjs";

suite("the tags", {}, (rig) => {
  const tagsOf = async (code) => (await rig.server.api("GET", `urls/${code}`)).tags;

  it("are renamed and deleted, whatever characters they have, and lead to their links", async () => {
    await addLinks(rig.server, "50% a/b?", ["first", "second"]);
    await addLinks(rig.server, "..", ["dotted"]);
    await rig.asAdmin("tags", async (page) => {
      await send(page, "Rename 50% a/b?", { "New name": "half" }, "Rename");
      await see(page, "Renamed “50% a/b?” to “half” on 2 links.");
      await send(page, "Delete ..", {}, "Delete the tag");
      await see(page, "Took “..” off 1 link.");
      assert.deepEqual(await tagsOf("dotted"), []);
      await link(page, "half").click();
      await seeCodes(page, ["second", "first"]);
    });
  });

  it("are merged only after a warning, also into one that a teammate has just made", async () => {
    await addLinks(rig.server, "promo", ["promoted"]);
    await rig.asAdmin("tags", async (page) => {
      await button(page, "Rename promo").click();
      await addLinks(rig.server, "Offers", ["offered"]);
      await field(dialog(page), "New name").fill("offers");
      await button(dialog(page), "Rename").click();
      await see(dialog(page), "“Offers” is already on 1 link.");
      assert.deepEqual(await tagsOf("promoted"), ["promo"]);
      await submitDialog(page, "Merge");
      await see(row(page, "Offers"), "2 links");
      assert.deepEqual(await tagsOf("promoted"), ["Offers"]);
    });
  });

  it("claim nothing after a lost answer", async () => {
    await addLinks(rig.server, "stale", ["unlucky"]);
    await rig.asAdmin("tags", async (page) => {
      await loseAnswer(page, "**/api/v1/tags/stale*");
      await send(page, "Delete stale", {}, "Delete the tag");
      await see(page, "Some links may have changed.");
    });
  });

  it("can be searched but not changed by a viewer", async () => {
    await addLinks(rig.server, "needle", ["sharp"]);
    await addLinks(rig.server, "hay", ["soft"]);
    const viewer = { email: "viewer@example.com", password: "a long passphrase" };
    await rig.server.api("POST", "users", { ...viewer, role: "viewer" });
    await rig.as(viewer, "tags", async (page) => {
      await field(page, "Search tags").fill("NEED");
      await link(page, "hay").waitFor({ state: "detached" });
      await link(page, "needle").waitFor();
      assert.equal(await row(page, "needle").getByRole("button").count(), 0);
    });
  });
});
