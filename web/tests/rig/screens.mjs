// Every screen, with the steps that lead to it over the sample data.

import { button, card, chooseFromMenu, dialog, field, see, send, shorten, signIn, submitPassword } from "./browser.mjs";
import { brandDomain, sampleCsv } from "./sample-data.mjs";
import { ada } from "./server.mjs";
import { refuseFilters, rewriteStats } from "./stats.mjs";
import { domainCalls, everyState, pretendDomains } from "./statuses.mjs";

const giftsPage = `links/gifts?domain=${brandDomain}`;
const press = (name) => (page) => button(page, name).click();
const seeMap = (page) => page.locator(".map svg").nth(1).waitFor();

async function unfoldOptions(page) {
  await field(page, "Long URL").fill("fika.example/coffee/kenya?utm_source=newsletter");
  await button(page, "Options").click();
  await field(page, "Alias").fill("kenya");
  await see(page, "Available");
}

async function unfoldEverything(page) {
  await unfoldOptions(page);
  for (const fold of await page.locator("summary").all()) await fold.click();
  await button(page, "Add a rule").click();
  await button(page, "Add a variant").click();
}

async function selectTwo(page) {
  for (const code of ["gifts", "menu"]) await field(page, `Select ${brandDomain}/${code}`).check();
}

async function previewNewHost(page) {
  await selectTwo(page);
  await chooseFromMenu(page, "More changes", "Replace a host");
  await field(page, "Old host").fill("fika.example");
  await field(page, "New host").fill("shop.fika.example");
  await button(page, "Preview").click();
  await see(dialog(page), "will change");
}

async function mergeTags(page) {
  const [first, second] = await page.locator(".row-title").allInnerTexts();
  await button(page, `Rename ${first}`).click();
  await field(page, "New name").fill(second);
}

async function meetConflict(page) {
  await button(page, "Edit").click();
  await field(page, "Notes").fill("For the December letter.");
  await page.evaluate(
    (call) =>
      fetch(call, { method: "PATCH", headers: { "X-Requested-With": "linnet" }, body: '{"notes": "In print"}' }),
    `../api/v1/urls/gifts?workspace=default&domain=${brandDomain}`,
  );
  await button(page, "Save").click();
  await button(page, "Keep mine").waitFor();
}

async function moveNewLink(page) {
  const { short_code } = await shorten(page, "fika.example/wholesale/order-form");
  await chooseFromMenu(page, new RegExp(`Actions for .*${short_code}`), "Move to another workspace");
}

async function previewImport(page) {
  await page
    .locator("[type=file]")
    .setInputFiles({ name: "bitly-links.csv", mimeType: "text/csv", buffer: Buffer.from(sampleCsv) });
  await card(page, "Preview").waitFor();
}

async function failToList(page) {
  await page.route("**/api/v1/urls?*", (route) => route.abort(), { times: 1 });
  await field(page, "Status").selectOption("active");
  await button(page, "Try again").waitFor();
}

async function openPhoneMenu(page) {
  await page.setViewportSize({ width: 390, height: 844 });
  await button(page, "Menu").click();
}

async function revealKey(page) {
  await button(page, "Create a key").click();
  await field(page, "Name").fill("Newsletter");
  await button(page, "Create").click();
  await see(dialog(page), "Your new key");
}

async function scanTotp(page) {
  await send(page, "Set up", { "Current password": ada.password }, "Continue");
  await field(page, "Code").waitFor();
}

async function promoteUnproven(page) {
  await button(page, "Edit Kenji Mori").click();
  await dialog(page).getByRole("checkbox").check();
  await button(page, "Save").click();
  await button(page, "Make an admin").waitFor();
}

async function showEveryState(page) {
  await pretendDomains(page, everyState);
  await page.reload();
  await page.locator(".host-facts").nth(everyState.length).waitFor();
  await page.unroute(domainCalls);
}

async function shareOverview(page) {
  await send(page, "Share", { Name: "For the accountant" }, "Create the report");
  await see(dialog(page), "/app/shared/");
}

/** Shows the screen as it is with answers that `pretend` makes up, which then stay. */
const pretending = (pretend, text) => async (page) => {
  const stop = await pretend(page);
  await page.reload();
  await see(page, text);
  await page.waitForFunction(() => !document.querySelector("[aria-busy=true]"));
  page.once("framenavigated", () => stop().catch(() => {}));
};

const withEveryCaveat = (page) =>
  rewriteStats(page, (stats) => ({
    ...stats,
    resolution: "day",
    kept_from: { ...stats.kept_from, hour: stats.series[9].start },
    sampled_clicks: 1200,
    clicks_without_campaigns: 340,
    has_city_database: false,
    regions: [],
    cities: [],
  }));

const filtered = "overview?country=DE&device=mobile&device=tablet&compare=previous";

/** Each is a name, a path under /app/, and the steps from there. */
export const signedInScreens = [
  ["links", ""],
  ["links-options", "", unfoldOptions],
  ["links-all-options", "", unfoldEverything],
  ["links-selected", "", selectTwo],
  ["links-edit-preview", "", previewNewHost],
  ["links-menu", "", press(`Actions for ${brandDomain}/gifts`)],
  ["links-shortcuts", "", (page) => page.keyboard.press("?")],
  ["links-no-match", "?q=zzz"],
  ["links-failed", "", failToList],
  ["link", giftsPage, seeMap],
  ["link-no-clicks", `links/get-app?domain=${brandDomain}&from=2025-01-01&to=2025-01-14`, seeMap],
  [
    "link-edit",
    giftsPage,
    (page) =>
      button(page, "Edit")
        .click()
        .then(() => field(page, "Title").waitFor()),
  ],
  ["link-conflict", giftsPage, meetConflict],
  ["link-duplicate", giftsPage, (page) => chooseFromMenu(page, "More actions", "Duplicate")],
  ["link-qr", giftsPage, press("QR code")],
  ["link-erase", giftsPage, (page) => chooseFromMenu(page, "More actions", "Erase clicks")],
  ["tags", "tags"],
  ["tags-merge", "tags", mergeTags],
  ["overview", "overview", seeMap],
  ["overview-filtered", filtered, (page) => page.locator(".map.close").waitFor()],
  ["overview-filter-dialog", filtered, (page) => press("Filter")(page).then(() => see(dialog(page), "France"))],
  ["overview-caveats", "overview?device=mobile", pretending(withEveryCaveat, "may not be exact")],
  ["overview-not-answerable", "overview?range=90d&browser=Firefox", pretending(refuseFilters, "do not reach back")],
  ["overview-older-clicks", "overview?range=90d", (page) => chooseFromMenu(page, "CSV", "Every click")],
  ["share-new", filtered, press("Share")],
  ["share-address", "overview", shareOverview],
  ["shares", "reports"],
  ["import", "import"],
  ["import-preview", "import", previewImport],
  ["reference", "reference?call=createLink"],
  ["domains", "settings/domains"],
  ["domains-every-state", "settings/domains", showEveryState],
  ["domain-edit", "settings/domains", press(`Edit ${brandDomain}`)],
  ["members", "settings/members"],
  ["member-invite", "settings/members", press("Invite")],
  ["keys", "settings/keys"],
  ["key-new", "settings/keys", press("Create a key")],
  ["key-secret", "settings/keys", revealKey],
  ["webhooks", "settings/webhooks"],
  ["webhook-new", "settings/webhooks", press("Add a webhook")],
  ["audit", "settings/audit"],
  ["moderation", "admin/moderation"],
  ["block-lists", "admin/lists"],
  ["workspaces", "admin/workspaces"],
  ["users", "admin/users"],
  ["user-promote", "admin/users", promoteUnproven],
  ["doctor", "admin/doctor"],
  ["account", "account"],
  ["account-totp", "account", scanTotp],
  ["verify", "verify#token"],
  ["not-found", "nowhere"],
  ["phone-menu", "", openPhoneMenu],
  ["links-created", "", (page) => shorten(page, "fika.example/coffee/kenya-kirinyaga")],
  ["link-move", "", moveNewLink],
  // Last, since the app remembers the workspace.
  ["empty-links", "?workspace=pop-up"],
  ["empty-keys", "settings/keys?workspace=pop-up"],
];

/** Their paths are from the server's root. */
export const signedOutScreens = ({ invitationToken, report, lockedReport }) => [
  ["sign-in", "app/sign-in"],
  ["forgot-without-mail", "app/forgot"],
  ["reset", "app/reset#token"],
  ["invitation-sign-in", `app/invitation#${invitationToken}`],
  ["public-form", "app/", (page) => shorten(page, "example.com/recipes/cardamom-buns")],
  ["shared-report", `${report}?compare=previous`, seeMap],
  ["shared-password", lockedReport],
  ["shared-revoked", "app/shared/no-such-token"],
  ["visitor-join", `app/join?token=${invitationToken}`],
  ["visitor-report", "app/report"],
  ["visitor-password", "locked"],
  ["visitor-warning", "parcel"],
  ["visitor-preview", "locked+"],
  ["visitor-unknown", "no-such-code"],
];

/** What only the sample's other users see, from the server's root. Each screen's steps leave the next one signed in. */
export const memberScreens = ({ noor, kenji, invitationToken }) => [
  ["sign-in-code", "app/sign-in", (page) => submitPassword(page, noor).then(() => field(page, "Code").waitFor())],
  [
    "invitations",
    "app/sign-in",
    async (page) => {
      await submitPassword(page, noor);
      await button(page, "Use a recovery code").click();
      await field(page, "Recovery code").fill(noor.recoveryCodes[0]);
      await button(page, "Confirm").click();
      await card(page, "Your invitations").waitFor();
    },
  ],
  [
    "recovery-codes",
    "app/account",
    (page) => send(page, "Make new codes", { "Current password": noor.password }, "Make new codes"),
  ],
  ["invitation", `app/invitation#${invitationToken}`],
  [
    "second-factor-missing",
    "app/?workspace=default",
    async (page) => {
      await page.context().clearCookies();
      await signIn(page, new URL("overview?workspace=accounts", page.url()).href, kenji);
    },
  ],
  ["account-unproven", "app/account?workspace=accounts"],
];

/** Of a server with mail, passkeys and a provider. */
export const fullyEquippedScreens = [
  ["sign-in-every-way", "app/sign-in"],
  ["forgot", "app/forgot"],
];

export const firstRunScreens = [
  ["setup-needs-link", "app/"],
  ["setup", "app/setup#token"],
];

async function settled(page) {
  await page.waitForFunction(() => document.querySelector("h1") && !document.querySelector("[aria-busy=true]"));
}

/** Opens each screen in turn, and calls `look` with its name once nothing is loading. */
export async function tour(page, base, screens, look) {
  for (const [name, path, steps] of screens) {
    await page.goto(base + path);
    await settled(page);
    await steps?.(page);
    await settled(page);
    await look(name);
    // A form's draft would otherwise come back on the next screen.
    await page.evaluate(() => sessionStorage.removeItem("linnet.drafts"));
  }
}

export const scrollsSideways = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
