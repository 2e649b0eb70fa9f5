// Usage: LINNET=BINARY node take.mjs OUTDIR [PATTERN]. Pictures of the screens whose names fit, at two widths and in
// both themes.

import path from "node:path";
import { signIn, startBrowser } from "../rig/browser.mjs";
import { startMailServer } from "../rig/mail.mjs";
import { startProvider } from "../rig/provider.mjs";
import { addSampleData, click, sampleSettings } from "../rig/sample-data.mjs";
import {
  firstRunScreens,
  fullyEquippedScreens,
  memberScreens,
  signedInScreens,
  signedOutScreens,
  tour,
} from "../rig/screens.mjs";
import { startNamedServer, startServer, startTarget } from "../rig/server.mjs";
import { inventHistory } from "./history.mjs";

const [outdir, pattern = ""] = process.argv.slice(2);
if (!outdir) throw new Error("Name a folder for the pictures.");

const sizes = [
  { width: 1440, height: 900 },
  { width: 390, height: 844 },
];

const [server, fresh, target] = await Promise.all([startServer(sampleSettings), startServer(), startTarget()]);
const [mail, provider] = await Promise.all([startMailServer(), startProvider()]);
const equipped = await startNamedServer({ ...mail.settings, ...provider.settings });
const browser = await startBrowser();

async function photograph(page, name) {
  const fullPage = (await page.locator("dialog, .bulk-bar").count()) === 0;
  for (const size of sizes) {
    await page.setViewportSize(size);
    for (const colorScheme of ["light", "dark"]) {
      await page.emulateMedia({ colorScheme });
      await page.evaluate(() => scrollTo(0, 0));
      await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
      await page.screenshot({ path: path.join(outdir, `${name}-${size.width}-${colorScheme}.png`), fullPage });
    }
  }
  await page.setViewportSize(sizes[0]);
}

const isWanted = (name) => new RegExp(pattern).test(name);
const wanted = (screens) => screens.filter(([name]) => isWanted(name));

try {
  await server.addAdmin();
  const sample = await addSampleData(server, target, 12_000);
  await browser.visit(async (page) => {
    await signIn(page, `${server.origin}/app/sign-in`);
    await inventHistory(page, server.origin);
    await tour(page, `${server.origin}/app/`, wanted(signedInScreens), async (name) => {
      if (name === "overview") {
        await page.getByText("Live", { exact: true }).waitFor();
        await click(server, sample.codes, 12);
        await page.locator(".live").waitFor();
      }
      await photograph(page, name);
    });
    await page.unrouteAll({ behavior: "ignoreErrors" });
  });
  await browser.visit(async (page) => {
    await inventHistory(page, server.origin);
    await tour(page, `${server.origin}/`, wanted(signedOutScreens(sample)), (name) => photograph(page, name));
    await page.unrouteAll({ behavior: "ignoreErrors" });
    await tour(page, `${fresh.origin}/`, wanted(firstRunScreens), (name) => photograph(page, name));
    await tour(page, `${equipped.origin}/`, wanted(fullyEquippedScreens), (name) => photograph(page, name));
    // Each of these builds on the one before, so none is skipped.
    await tour(page, `${server.origin}/`, memberScreens(sample), (name) => isWanted(name) && photograph(page, name));
  });
} finally {
  for (const part of [browser, server, fresh, equipped, provider, mail, target]) await part.stop();
}
