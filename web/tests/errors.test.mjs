import assert from "node:assert/strict";
import { it } from "node:test";
import { button, field, fill, see } from "./rig/browser.mjs";
import { unfold } from "./rig/links.mjs";
import { addUser } from "./rig/people.mjs";
import { suite } from "./rig/suite.mjs";

const alertOf = (page) => page.getByRole("alert").textContent();

/** A field in quotes or with an underscore, a call, a flag or a command. */
const jargon = /"[a-z_]+"|[a-z]_[a-z]|\/api\/|--[a-z]|linnet [a-z]/;

suite("an error", { settings: { "limits.user_per_day": 1 } }, (rig) => {
  it("names a form's field in words", () =>
    rig.asAdmin("account", async (page) => {
      await fill(page, { "Current password": "not the password", "New password": "a new passphrase" });
      await button(page, "Change the password").click();
      assert.match(await alertOf(page), /current password is wrong/);

      await page.goto(`${rig.server.origin}/app/settings/keys`);
      await button(page, "Create a key").click();
      await fill(page, { Name: "late", Expires: "2001-01-01" });
      await button(page, "Create").click();
      assert.match(await alertOf(page), /^The expiry is in the past/);
    }));

  it("keeps what the user typed, even if that is a field's name", async () => {
    await rig.server.api("POST", "urls", {
      long_url: "https://example.com/",
      custom_alias: "title",
      external_id: "name",
    });
    await rig.asAdmin("", async (page) => {
      await field(page, "Long URL").fill("example.com/again");
      await button(page, "Options").click();
      await field(page, "Alias").fill("title");
      await field(page, "Long URL").press("Enter");
      assert.match(await alertOf(page), /"title"/);

      await unfold(page, "External ID");
      await fill(page, { Alias: "", "External ID": "name" });
      await field(page, "Long URL").press("Enter");
      await see(page, 'The external ID "name" belongs to the link "title"');
    });
  });

  it("about an external ID or a destination names no field or setting", async () => {
    await rig.server.api("POST", "urls", { long_url: "https://example.com/", external_id: "Order 1" });
    await rig.asAdmin("", async (page) => {
      await button(page, "Options").click();
      await unfold(page, "External ID");
      await fill(page, { "Long URL": "example.com/again", "External ID": "Order 1" });
      await button(page, "Shorten").click();
      assert.match(await alertOf(page), /external ID/);
      assert.doesNotMatch(await alertOf(page), jargon);

      await field(page, "Long URL").fill(`example.com/${"x".repeat(17_000)}`);
      await button(page, "Shorten").click();
      await see(page, "too long");
      assert.doesNotMatch(await alertOf(page), jargon);
    });
  });

  it("gives a time in the reader's zone", () =>
    rig.asAdmin("", async (page) => {
      // With a slow clock, only the server sees that the expiry has passed.
      await page.clock.setFixedTime("2020-01-01T00:00:00Z");
      await button(page, "Options").click();
      await unfold(page, "Dates");
      await fill(page, { "Long URL": "example.com/late", Expires: "2020-06-01", "Expires at": "12:00" });
      await button(page, "Shorten").click();
      assert.match(await alertOf(page), /^The expiry is in the past \(Jun 1, 2020, 12:00\sPM\)/);
    }));

  it("about an import names no parameter or flag", () =>
    rig.asAdmin("import", async (page) => {
      const buffer = Buffer.from("one,two\nthree,four\n");
      await page.locator("[type=file]").setInputFiles({ name: "links.csv", mimeType: "text/csv", buffer });
      assert.doesNotMatch(await alertOf(page), jargon);
    }));

  it("about a limit names no setting or command", async () => {
    await rig.server.api("POST", "workspaces", { name: "new" });
    await rig.as(await addUser(rig.server, "Bo", { workspace: "new" }), "", async (page) => {
      for (const number of [1, 2]) {
        await field(page, "Long URL").fill(`example.com/${number}`);
        await field(page, "Long URL").press("Enter");
        await page.locator(".created, [role=alert]").first().waitFor();
      }
      assert.match(await alertOf(page), /too many new links/);
      assert.doesNotMatch(await alertOf(page), jargon);
    });
  });
});
