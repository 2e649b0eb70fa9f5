import assert from "node:assert/strict";
import { before, it } from "node:test";
import {
  button,
  card,
  chooseFromMenu,
  dialog,
  field,
  fill,
  link,
  row,
  see,
  seeHeading,
  shorten,
  submitDialog,
} from "./rig/browser.mjs";
import { addLink, linksMatching, loseNextAnswer, storedLink } from "./rig/links.mjs";
import { addUser } from "./rig/people.mjs";
import { suite } from "./rig/suite.mjs";

const browser = { "User-Agent": "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0" };

async function menuOf(page, name) {
  await page.getByRole("button", { name }).click();
  const labels = await page.getByRole("menuitem").allInnerTexts();
  await page.keyboard.press("Escape");
  return labels;
}

suite("a link's page", {}, (rig) => {
  let olga;
  before(async () => {
    const { api } = rig.server;
    for (const name of ["shop", "press"]) await api("POST", "workspaces", { name });
    olga = await addUser(rig.server, "Olga Ek", { role: "owner" });
    await api("PATCH", `users/${olga.id}?workspace=press`, { role: "editor" });
  });

  it("opens for aliases with dots, slashes and emoji, also by its address", () =>
    rig.asAdmin("", async (page) => {
      for (const alias of ["report.pdf", "files/v1.2~draft.js", "☕🎉"]) {
        await button(page, "Options").click();
        await field(page, "Alias").fill(alias);
        await see(page, "Available");
        await shorten(page, "example.com/named");
        await link(card(page, "Your short link"), "Stats").click();
        await page.reload();
        await seeHeading(page, alias);
        await see(card(page, "History"), "created the link");
        await page.locator(".back").click();
      }
    }));

  it("stays within a phone's screen with a destination of 16,000 characters", () =>
    rig.asAdmin(
      "",
      async (page) => {
        const long = `https://example.com/${"x".repeat(16_000)}`;
        const { short_code } = await shorten(page, long);
        await link(card(page, "Your short link"), "Stats").click();
        await button(page, "Edit").click();
        await field(page, "Destination").fill(`${long}?end`);
        await submitDialog(page, "Save");
        assert.equal((await storedLink(rig.server, short_code)).long_url, `${long}?end`);
        await see(card(page, "History"), "x?end");
        assert.ok((await card(page, "History").innerText()).length < 2000);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
      },
      { viewport: { width: 390, height: 844 } },
    ));

  it("tells its history in words, and in the reader's time zone", async () => {
    await addLink(rig.server, "told");
    await rig.server.api("PATCH", "urls/told", {
      aliases: ["tlod"],
      external_id: "order 9",
      expires_at: "2099-06-01T10:00:00Z",
      expired_url: "https://example.com/over",
      forward_path: true,
      metadata: { team: { floor: 2 } },
      password: "sesame",
      redirect_type: 301,
      rules: [{ if: { countries: ["DE"], until: "2099-01-01T00:00:00Z" }, long_url: "https://example.com/de" }],
      split: [1, 3].map((weight) => ({ long_url: `https://example.com/${weight}`, weight })),
      status: "disabled",
    });
    const work = async (page) => {
      const entry = row(card(page, "History"), "edited the link");
      const terms = await entry.waitFor().then(() => entry.getByRole("term").allInnerTexts());
      const values = await entry.getByRole("definition").allInnerTexts();
      assert.deepEqual(Object.fromEntries(terms.map((term, at) => [term, values[at].replace(/\s/g, " ")])), {
        Status: "Active → Disabled",
        "More names": "none → tlod",
        "External ID": "none → order 9",
        Expiry: "none → Jun 1, 2099, 7:00 PM",
        "After it expires": "none → https://example.com/over",
        "Longer path": "not passed on → passed on",
        Metadata: "none → team: floor: 2",
        Password: "none → set",
        "Redirect type": "302 · Temporary → 301 · Permanent",
        Rules: "none → Visitors in Germany, until Jan 1, 2099, 9:00 AM go to https://example.com/de",
        "A/B split": "none → 25% to https://example.com/1, 75% to https://example.com/3",
      });
    };
    await rig.asAdmin("links/told", work, { timezoneId: "Asia/Tokyo" });
  });

  it("says in its history when the link was used up", async () => {
    await addLink(rig.server, "once", { max_clicks: 1 });
    await rig.server.visit("once", browser);
    await rig.asAdmin("links/once", (page) =>
      see(card(page, "History"), "The server counted the last allowed click on the link"),
    );
  });

  it("disables a link that was edited meanwhile, but lifts no ban that it has not seen", async () => {
    const { api } = rig.server;
    await addLink(rig.server, "stale");
    await rig.asAdmin("links/stale", async (page) => {
      await seeHeading(page, "stale");
      await api("PATCH", "urls/stale", { title: "A teammate's" });
      await chooseFromMenu(page, "More actions", "Disable");
      await see(page.locator(".facts"), "Disabled");

      await api("PATCH", "urls/stale", { status: "banned" });
      await chooseFromMenu(page, "More actions", "Enable");
      await see(page, "was banned meanwhile");
      await see(page.locator(".facts"), "Banned");
      assert.equal((await storedLink(rig.server, "stale")).status, "banned");
    });
  });

  it("takes no credit for deleting a link that a teammate deleted first", async () => {
    await addLink(rig.server, "doomed");
    await rig.asAdmin("links/doomed", async (page) => {
      await seeHeading(page, "doomed");
      await rig.server.api("DELETE", "urls/doomed");
      await chooseFromMenu(page, "More actions", "Delete");
      await see(page, "was deleted already");
      await see(page, "This link is deleted");
    });
  });

  it("duplicates the link once, even after a lost answer", async () => {
    await addLink(rig.server, "original", { tags: ["spring"], password: "sesame", external_id: "only mine" });
    await rig.asAdmin("links/original", async (page) => {
      await chooseFromMenu(page, "More actions", "Duplicate");
      await fill(dialog(page), { Destination: "example.com/copied", Title: "The copy" });
      await loseNextAnswer(page, "POST");
      await field(page, "Title").press("Enter");
      await see(page.getByRole("alert"), "cannot be reached");
      await submitDialog(page, "Duplicate");
      const copies = await linksMatching(rig.server, "example.com/copied");
      assert.equal(copies.length, 1);
      assert.deepEqual(copies[0].tags, ["spring"]);
      assert.equal(copies[0].has_password, true);

      await link(dialog(page), "Stats").press("Enter");
      await seeHeading(page, copies[0].short_code);
    });
  });

  it("offers Move only to an owner of two workspaces, and only on the default domain", async () => {
    const { api } = rig.server;
    await api("POST", "domains", { host: "go.example.org" });
    await addLink(rig.server, "movable");
    await addLink(rig.server, "branded", { domain: "go.example.org" });
    const move = "Move to another workspace";
    await rig.as(olga, "?workspace=default", async (page) => {
      assert.equal((await menuOf(page, /Actions for .*movable/)).includes(move), false);

      await api("PATCH", `users/${olga.id}?workspace=shop`, { role: "owner" });
      await page.reload();
      assert.equal((await menuOf(page, /Actions for .*branded/)).includes(move), false);
      await chooseFromMenu(page, /Actions for .*movable/, move);
      assert.deepEqual(await field(page, "To the workspace").locator("option").allInnerTexts(), ["shop"]);
      await submitDialog(page, "Move");
      await row(page, "example.com/movable").waitFor({ state: "detached" });
    });
  });

  it("moves the link, even after a lost answer, and leaves only its name behind", async () => {
    const { api, origin } = rig.server;
    await addLink(rig.server, "leaving");
    await rig.server.visit("leaving", browser);
    await rig.asAdmin("links/leaving?workspace=default", async (page) => {
      await chooseFromMenu(page, "More actions", "Move to another workspace");
      await see(dialog(page), "its history stay in default");
      await field(page, "To the workspace").selectOption("shop");
      await loseNextAnswer(page, "POST");
      await button(page, "Move").press("Enter");
      await see(page.getByRole("alert"), "cannot be reached");
      await submitDialog(page, "Move");
      await see(page, /Moved .*leaving to shop/);
      await seeHeading(page, "Links");
      assert.equal((await api("GET", "urls/leaving?workspace=shop")).workspace, "shop");

      await page.goto(`${origin}/app/settings/audit?workspace=default`);
      await see(page, /changed the workspace of .*leaving \(no longer in this workspace\)/);
      assert.equal(await page.getByRole("link", { name: /leaving/ }).count(), 0);
      await page.goto(`${origin}/app/overview?workspace=default`);
      await see(card(page, "Top links"), /leaving \(no longer in this workspace\)/);
    });
  });
});
