import assert from "node:assert/strict";
import { it } from "node:test";
import {
  button,
  card,
  chooseFromMenu,
  dialog,
  downloaded,
  field,
  link,
  see,
  seeHeading,
  submitDialog,
} from "./rig/browser.mjs";
import { sampleCsv } from "./rig/sample-data.mjs";
import { suite } from "./rig/suite.mjs";

const seeCodes = (page, codes) =>
  page.waitForFunction(
    (wanted) =>
      [...document.querySelectorAll("[data-link]")].map((row) => row.dataset.link.split("/")[1]).join() === wanted,
    codes.join(),
  );

const upload = (page, text) =>
  page.locator("[type=file]").setInputFiles({ name: "links.csv", mimeType: "text/csv", buffer: Buffer.from(text) });

suite("the list", {}, (rig) => {
  async function addLinks(tag, codes) {
    const items = codes.map((code) => ({ long_url: `https://example.com/${code}`, custom_alias: code, tags: [tag] }));
    await rig.server.api("POST", "urls/bulk", { items });
  }

  it("searches, filters and sorts, keeps all that in the address, and exports what is filtered", async () => {
    await addLinks("fruit", ["pear", "apple", "peach"]);
    await addLinks("greens", ["peas"]);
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

  it("pages, and tags, deletes and restores many links at once", async () => {
    await addLinks(
      "many",
      Array.from({ length: 55 }, (_, at) => `many-${at}`),
    );
    const countOf = async (query) => (await rig.server.api("GET", `urls?${query}`)).items.length;
    await rig.asAdmin("?tag=many", async (page) => {
      await button(page, "Show more").click();
      await page.getByLabel(/^Select .*many-0$/).check();
      await button(page, "All 55").click();
      await button(page, "Tag").click();
      await field(dialog(page), "Tags").fill("bulk");
      await submitDialog(page, "Apply");
      assert.equal(await countOf("tag=bulk"), 55);
      await button(page, "Delete").click();
      await see(page, "Deleted 55 links.");
      assert.equal(await countOf("tag=bulk"), 0);
      await button(page, "Undo").click();
      await see(page, "Restored 55 links.");
      assert.equal(await countOf("tag=bulk"), 55);
    });
  });

  it("works from the keyboard", async () => {
    await addLinks("keys", ["key-b", "key-a"]);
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
});
