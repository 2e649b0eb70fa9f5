import assert from "node:assert/strict";
import { it } from "node:test";
import { button, card, chooseFromMenu, dialog, field, fill, see, shorten, submitDialog } from "./rig/browser.mjs";
import { unfold } from "./rig/links.mjs";
import { suite } from "./rig/suite.mjs";

const assertHas = (link, wanted) =>
  assert.deepEqual(Object.fromEntries(Object.keys(wanted).map((name) => [name, link[name]])), wanted);

suite("shortening", {}, (rig) => {
  it("adds a missing scheme, and says why a URL is refused", () =>
    rig.asAdmin("", async (page) => {
      const stored = {
        " example.com/a ": "https://example.com/a",
        "example.com:8443/b": "https://example.com:8443/b",
        "http://example.com/c": "http://example.com/c",
      };
      for (const [typed, url] of Object.entries(stored)) assert.equal((await shorten(page, typed)).long_url, url);
      await field(page, "Long URL").fill("ftp://example.com/file");
      await button(page, "Shorten").click();
      await see(page.getByRole("alert"), "ftp");
    }));

  it("takes a paste from anywhere on the page", () =>
    rig.asAdmin("", async (page) => {
      await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
      await field(page, "Long URL").waitFor();
      await page.evaluate(() => navigator.clipboard.writeText("example.com/pasted"));
      await page.keyboard.press("ControlOrMeta+V");
      await page.keyboard.press("Enter");
      await see(page.locator(".created"), "example.com/pasted");
    }));

  it("sends every option, and an edit changes only what was touched", () =>
    rig.asAdmin("", async (page) => {
      await rig.server.api("POST", "urls", { long_url: "https://example.com/", custom_alias: "taken" });
      await field(page, "Long URL").fill("example.com/p?a=b%2Fc+d#top");
      await button(page, "Options").click();
      await field(page, "Alias").fill("taken");
      await page.locator("[aria-invalid=true]").waitFor();
      await field(page, "Alias").fill("everything");
      await see(page, "Available");

      for (const title of ["Dates", "Password", "UTM", "Rules", "A/B", "Redirect", "External ID"])
        await unfold(page, title);
      await button(page, "Add a rule").click();
      await fill(page, {
        Title: "All of it",
        Tags: "one, two",
        Expires: "2099-06-01",
        "Expires at": "12:00",
        "After it expires, go to": "example.com/over",
        "More names": "evrything, all",
        "External ID": "order 7",
        "Click limit": "40",
        "Password for visitors": "sesame",
      });
      await fill(page, { Source: "news letter", Countries: "DE", "Send them to": "example.com/de" });
      await button(page, "Add a variant").click();
      await field(page, "Variant 2").fill("example.com/b");
      await field(page, "Redirect type").selectOption("307");
      const long_url = "https://example.com/p?a=b%2Fc+d&utm_source=news%20letter#top";
      const options = {
        long_url,
        tags: ["one", "two"],
        expires_at: "2099-06-01T10:00:00.000Z",
        expired_url: "https://example.com/over",
        aliases: ["evrything", "all"],
        external_id: "order 7",
        max_clicks: 40,
        has_password: true,
        redirect_type: 307,
        rules: [{ if: { countries: ["DE"] }, long_url: "https://example.com/de" }],
        split: [
          { long_url, weight: 50 },
          { long_url: "https://example.com/b", weight: 50 },
        ],
      };
      const created = await shorten(page, await field(page, "Long URL").inputValue());
      created.expires_at = new Date(created.expires_at).toISOString();
      assertHas(created, { ...options, short_code: "everything", title: "All of it" });

      await chooseFromMenu(page, /Actions for .*everything/, "Edit");
      await rig.server.api("PATCH", "urls/everything", { title: "A teammate's title" });
      await unfold(dialog(page), "Password");
      await button(page, "Remove the password").click();
      await submitDialog(page, "Save");
      const { rules, split, tags } = options;
      assertHas(await rig.server.api("GET", "urls/everything"), {
        rules,
        split,
        tags,
        has_password: false,
        title: "A teammate's title",
      });
    }));

  it("keeps a link's notes as plain text with line breaks, until an edit clears them", () =>
    rig.asAdmin("", async (page) => {
      const notes = "For the <b>spring</b> posters.\n\nAsk Ada before changing it.";
      await button(page, "Options").click();
      await field(page, "Notes").fill(notes);
      const { short_code, notes: stored } = await shorten(page, "example.com/noted");
      assert.equal(stored, notes);

      await page.goto(`${rig.server.origin}/app/links/${short_code}`);
      assert.equal(await card(page, "Notes").innerText(), notes);

      await button(page, "Edit").click();
      assert.equal(await field(dialog(page), "Notes").inputValue(), notes);
      await field(dialog(page), "Notes").clear();
      await submitDialog(page, "Save");
      await card(page, "Notes").waitFor({ state: "detached" });
      assert.equal((await rig.server.api("GET", `urls/${short_code}`)).notes, null);
      await see(card(page, "History").getByRole("term"), "Notes");
    }));
});
