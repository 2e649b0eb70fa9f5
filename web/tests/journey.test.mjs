import assert from "node:assert/strict";
import { it } from "node:test";
import {
  button,
  card,
  chooseFromMenu,
  dialog,
  downloaded,
  field,
  fill,
  link,
  see,
  seeHeading,
  shorten,
  submitDialog,
} from "./rig/browser.mjs";
import { ada } from "./rig/server.mjs";
import { suite } from "./rig/suite.mjs";

suite("a new server", { admin: false, settings: { "safety.allow_private_targets": true } }, (rig) => {
  it("points a visitor to the set-up link, and refuses a wrong one", () =>
    rig.browser.visit(async (page) => {
      await page.goto(rig.server.origin);
      await see(page, "open the link that the server printed");
      await page.goto(`${rig.server.origin}/app/setup#wrong`);
      await fill(page, { Name: ada.name, Email: ada.email, Password: ada.password });
      await button(page, "Create the admin").click();
      await page.getByRole("alert").waitFor();
    }));

  it("goes from first run to shortening, clicking, seeing the click, editing and deleting", () =>
    rig.browser.visit(
      async (page) => {
        const { server, target } = rig;
        await page.goto(server.setupUrl);
        await fill(page, { Name: ada.name, Email: ada.email, Password: ada.password });
        await button(page, "Create the admin").click();
        await see(page, "No links yet");
        assert.equal(page.url(), `${server.origin}/app/`);

        const { short_code, short_url } = await shorten(page, `${target.origin}/spring`);
        await page.getByRole("img", { name: "QR code of" }).waitFor();
        await page.keyboard.press("Enter");
        await button(page, "Copied").waitFor();
        assert.equal(await page.evaluate(() => navigator.clipboard.readText()), short_url);

        await link(page, "Stats").click();
        await see(card(page, "Latest clicks"), /^Live$/);
        await rig.browser.visit(async (visitor) => {
          await visitor.goto(short_url, { referer: "http://news.example/story" });
          await see(visitor, "You have arrived");
        });
        await see(card(page, "Latest clicks"), "news.example");
        await see(card(page, "Traffic"), "news.example");
        assert.deepEqual(await page.locator(".figure").allTextContents(), ["1", "1", "0"]);
        assert.match(await downloaded(page, () => chooseFromMenu(page, "CSV", "Every click")), /news\.example/);
        assert.match(await downloaded(page, () => chooseFromMenu(page, "CSV", "Clicks by day")), /00:00,1\r\n/);

        await button(page, "Edit").click();
        await fill(dialog(page), { Destination: "example.com/summer", Title: "Summer" });
        await submitDialog(page, "Save");
        await see(card(page, "History"), "https://example.com/summer");
        assert.equal((await server.visit(short_code)).headers.location, "https://example.com/summer");

        await chooseFromMenu(page, "More actions", "Delete");
        await see(page, "This link is deleted");
        assert.equal((await server.visit(short_code)).statusCode, 410);
        await button(page, "Undo").click();
        await button(page, "Edit").waitFor();
        assert.equal((await server.visit(short_code)).statusCode, 302);

        await button(page, "Sign out").click();
        await seeHeading(page, "Sign in");
        await fill(page, { Email: ada.email, Password: "not the passphrase" });
        await field(page, "Password").press("Enter");
        await page.getByRole("alert").waitFor();
      },
      { permissions: ["clipboard-read", "clipboard-write"] },
    ));
});
