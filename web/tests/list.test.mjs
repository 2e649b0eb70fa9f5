import assert from "node:assert/strict";
import { it } from "node:test";
import { button, card, chooseFromMenu, dialog, downloaded, field, link, row, see, seeHeading } from "./rig/browser.mjs";
import { addLinks, checkbox, linkRow, numbered, seeCodes, seeStatus, select } from "./rig/list.mjs";
import { sampleCsv } from "./rig/sample-data.mjs";
import { suite } from "./rig/suite.mjs";

const upload = (page, text) =>
  page.locator("[type=file]").setInputFiles({ name: "links.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

suite("the list", {}, (rig) => {
  it("searches, filters and sorts, keeps all that in the address, and exports what is filtered", async () => {
    await addLinks(rig.server, "fruit", ["pear", "apple", "peach"]);
    await addLinks(rig.server, "greens", ["peas"]);
    await rig.asAdmin("", async (page) => {
      await field(page, "Search links").fill("pea");
      await seeCodes(page, ["peas", "peach", "pear"]);
      await field(page, "Tag").selectOption("fruit");
      await field(page, "Order").selectOption("oldest");
      await page.reload();
      await seeCodes(page, ["pear", "peach"]);
      assert.equal(await field(page, "Search links").inputValue(), "pea");
      const csv = await downloaded(page, () => chooseFromMenu(page, "Export", "CSV"));
      assert.deepEqual(
        ["pear", "peach", "apple", "peas"].filter((code) => csv.includes(`example.com/${code}`)),
        ["pear", "peach"],
      );
    });
  });

  it("finds a pasted short link and words in any order, also among the deleted, and says how many links match", async () => {
    await addLinks(rig.server, "pasted", ["flyer", "flyer-2", "poster"]);
    await addLinks(rig.server, "pasted", ["card"], { title: "Café", notes: "The new menu" });
    await rig.server.api("DELETE", "urls/poster");
    await rig.asAdmin("?tag=pasted", async (page) => {
      await see(page, "3 links match");
      await field(page, "Search links").fill(` ${rig.server.origin}/flyer?utm_source=mail `);
      await seeCodes(page, ["flyer"]);
      await see(page, "1 link matches");
      await field(page, "Search links").fill("MENU cafe");
      await seeCodes(page, ["card"]);
      await field(page, "Search links").fill(`${rig.server.origin}/poster`);
      await link(page, "look among the deleted links").click();
      await seeCodes(page, ["poster"]);
      await field(page, "Search links").fill(`${rig.server.origin}/flyer-2`);
      await link(page, "search all links").click();
      await seeCodes(page, ["flyer-2"]);
    });
  });

  it("shows rows without waiting for their number, explains a slow search, and drops one that is superseded", async () => {
    await addLinks(rig.server, "patience", ["tortoise", "hare"]);
    await rig.asAdmin("", async (page) => {
      await page.route(/api\/v1\/urls\?.*(count=true|q=tortoise)/, () => {});
      await field(page, "Search links").fill("tortoise");
      await see(page, "Still searching.");
      const dropped = page.waitForEvent("requestfailed", (request) => request.url().includes("q=tortoise"));
      await field(page, "Search links").fill("hare patience");
      await dropped;
      await seeCodes(page, ["hare"]);
      await see(page, "Counting…");
    });
  });

  it("orders by code, and by clicks with the unclicked links too", async () => {
    await addLinks(rig.server, "ranked", ["quiet", "Zebra", "newest"]);
    await rig.asAdmin("import", async (page) => {
      await upload(page, "url,code,tags,clicks,created_at\nhttps://example.com/old,favourite,ranked,900,2020-01-01\n");
      await button(page, "Import 1 link").click();
      await link(page, "See your links").click();
      await field(page, "Tag").selectOption("ranked");
      await field(page, "Order").selectOption("clicks");
      await seeCodes(page, ["favourite", "newest", "Zebra", "quiet"]);
      await field(page, "Order").selectOption("code");
      await seeCodes(page, ["favourite", "newest", "quiet", "Zebra"]);
    });
  });

  it("selects a range with Shift, and the Delete key deletes the selection and not the current row", async () => {
    await addLinks(rig.server, "range", numbered("range", 6));
    await rig.asAdmin("?tag=range", async (page) => {
      await select(page, "range-4");
      await checkbox(page, "range-1").click({ modifiers: ["Shift"] });
      await see(page, "4 selected");
      await linkRow(page, "range-0").getByRole("link").first().focus();
      await page.keyboard.down("Delete");
      await see(page, "Deleted 4 links.");
      await card(page, "Selected links").waitFor({ state: "detached" });
      // The key is still held, and repeats.
      await page.keyboard.down("Delete");
      await page.keyboard.up("Delete");
      await page.reload();
      await seeCodes(page, ["range-5", "range-0"]);
    });
  });

  it("comes back to the same rows, place and current row, though links were added above", async () => {
    await addLinks(rig.server, "deep", numbered("deep", 120));
    await rig.asAdmin("?tag=deep", async (page) => {
      const opened = linkRow(page, "deep-40").getByRole("link").first();
      const top = async () => Math.round((await opened.boundingBox()).y);
      const seeCurrent = () => opened.and(page.locator(":focus")).waitFor();
      await button(page, "Show more").click();
      await opened.scrollIntoViewIfNeeded();
      const before = await top();
      await opened.click();
      await seeHeading(page, "deep-40");
      await addLinks(rig.server, "deep", numbered("later", 3));
      await page.goBack();
      await seeCurrent();
      assert.equal(await top(), before, "after Back");
      assert.equal(await page.locator("[data-link]").count(), 100);

      await page.goForward();
      await link(page.getByRole("main"), "Links").click();
      await seeCurrent();
      assert.equal(await top(), before, "after the page's own way back");

      await page.reload();
      await seeCurrent();
      assert.equal(await top(), before, "after a reload");
    });
  });

  it("shows a restored link, though the list was loaded again without it", async () => {
    await addLinks(rig.server, "undone", ["stays", "returns"]);
    await rig.asAdmin("?tag=undone", async (page) => {
      await chooseFromMenu(page, /^Actions for .*returns$/, "Delete");
      await seeStatus(page, "returns", "deleted");
      await field(page, "Order").selectOption("oldest");
      await seeCodes(page, ["stays"]);
      await button(page, "Undo").click();
      await seeCodes(page, ["stays", "returns"]);
      await see(page, "2 links match");
    });
  });

  it("shows where an A/B link's visitors go", async () => {
    const split = [{ long_url: "https://example.org/a" }, { long_url: "https://example.org/b" }];
    await addLinks(rig.server, "split", ["trial"], { split });
    await rig.asAdmin("?tag=split", async (page) => {
      await see(linkRow(page, "trial"), "example.org/a");
      assert.doesNotMatch(await linkRow(page, "trial").innerText(), /example\.com/);
    });
  });

  it("works from the keyboard", async () => {
    await addLinks(rig.server, "keys", ["key-b", "key-a"]);
    await rig.asAdmin("", async (page) => {
      const press = async (...keys) => {
        for (const key of keys) await page.keyboard.press(key);
      };
      await field(page, "Search links").waitFor();
      await press("/", ..."key-", "Enter");
      // "key" lists the same links, and each new search clears the selection.
      await page.waitForURL(/q=key-$/);
      await page.locator(".loaded[aria-busy=false]").waitFor();
      await seeCodes(page, ["key-a", "key-b"]);
      await press("j", "j", "x");
      await see(page, "1 selected");
      await press("e");
      await see(dialog(page), /^Edit .*key-b/);
      await press("Escape");
      await page.locator("dialog").waitFor({ state: "detached" });
      await press("k", "Enter");
      await seeHeading(page, "key-a");
      await link(page.getByRole("main"), "Links").click();
      await seeCodes(page, ["key-a", "key-b"]);
    });
  });

  it("recovers from a failed load", () =>
    rig.asAdmin("", async (page) => {
      await page.route("**/api/v1/urls?*status*", (route) => route.abort(), { times: 1 });
      await field(page, "Status").selectOption("banned");
      await button(page, "Try again").click();
      await see(page, "No link matches");
    }));

  it("previews an import before it changes anything", () =>
    rig.asAdmin("import", async (page) => {
      await upload(page, sampleCsv);
      await see(card(page, "Preview"), "fika-autumn");
      await card(page, "Rows that are left out").waitFor();
      assert.equal((await rig.server.visit("fika-autumn")).statusCode, 404);
      await button(page, "Import 3 links").click();
      await link(page, "See your links").click();
      await see(page, "Autumn blend");
    }));

  it("lets the user map columns that are not recognised", () =>
    rig.asAdmin("import", async (page) => {
      await upload(page, "Wohin,Woher,Kennung\nhttps://example.com/to,https://example.com/from,mapped\n");
      await field(page, "Destination").selectOption("Wohin");
      await see(card(page, "Preview"), "example.com/to");
      await field(page, "Code").selectOption("Kennung");
      await see(card(page, "Preview"), "mapped");
      await button(page, "Import 1 link").click();
      await link(page, "See your links").waitFor();
      assert.equal((await rig.server.visit("mapped")).headers.location, "https://example.com/to");
    }));

  it("imports external IDs, aliases and expired destinations, onto the workspace's default domain", async () => {
    const host = "go.fika.example";
    await rig.server.api("POST", "domains", { host });
    await rig.asAdmin("settings/domains", async (page) => {
      await button(page, `Make default: ${host}`).click();
      await row(page, host).getByText("Default", { exact: true }).waitFor();
      await link(page, "Import and export").click();
      await upload(
        page,
        "url,code,Nummer,Auch,Danach\nhttps://example.com/in,leaflet,sku-7,leaflte,https://example.com/over\n",
      );
      await field(page, "External ID").selectOption("Nummer");
      await field(page, "More names").selectOption("Auch");
      await field(page, "After it expires, go to").selectOption("Danach");
      assert.equal(await field(page, "1 row with no domain will go to").inputValue(), host);
      await button(page, "Import 1 link").click();
      await link(page, "See your links").waitFor();
      const imported = await rig.server.api("GET", `urls/leaflet?domain=${host}`);
      assert.equal(imported.external_id, "sku-7");
      assert.deepEqual(imported.aliases, ["leaflte"]);
      assert.equal(imported.expired_url, "https://example.com/over");

      await link(page, "Domains").click();
      await page.getByRole("button", { name: /^Make default: 127/ }).click();
      await button(page, `Make default: ${host}`).waitFor();
      assert.equal((await rig.server.api("GET", "me")).default_domain, null);
    });
  });
});
