// A small coffee roaster's links, for the accessibility checks and the screenshots.

import { addUnprovenUser, addUser, turnOnTotp } from "./people.mjs";
import { addCities } from "./stats.mjs";

const shop = "https://fika.example";
export const brandDomain = "fika.link";

const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

const utm = (campaign, source, medium) => `?utm_source=${source}&utm_medium=${medium}&utm_campaign=${campaign}`;

/** Oldest first, each after its share of the clicks. */
const links = [
  [0, "old-menu", "Summer menu", `${shop}/menu/summer.pdf`, ["print"]],
  [2, "wholesale", "Wholesale price list", "https://docs.example.com/d/1x9Qe7/prices", ["b2b"], { password: "beans" }],
  [3, "jobs", "We're hiring a roaster", "https://careers.example.org/fika/head-roaster", ["team"]],
  [0, "spring", "Spring harvest pre-order", `${shop}/pre-order/spring`, ["campaign"], { starts_at: inDays(40) }],
  [
    11,
    "get-app",
    "Get the app",
    `${shop}/app`,
    ["product"],
    { rules: [{ if: { systems: ["iOS"] }, long_url: "https://apps.example.com/fika" }] },
  ],
  [
    7,
    "brew-guide",
    "How to brew a better pour-over",
    "https://video.example.com/watch?v=Zk3vP0aQ",
    ["content", "social"],
  ],
  [
    4,
    "tasting",
    "Cupping night tickets",
    "https://tickets.example.net/e/cupping-night",
    ["events"],
    { max_clicks: 5000, expires_at: inDays(21) },
  ],
  [15, "menu", "Café menu (table cards)", `${shop}/menu${utm("cafe", "table-card", "print")}`, ["print"]],
  [5, null, null, "https://news.example.org/food/the-small-roasters-to-watch-this-year", ["press"]],
  [
    19,
    "letter",
    "The monthly letter",
    `https://mail.example.com/fika/subscribe${utm("letter", "bio", "social")}`,
    ["social", "email"],
  ],
  [
    34,
    "gifts",
    "Holiday gift boxes",
    `${shop}/collections/gift-boxes`,
    ["campaign", "email"],
    {
      split: [
        { long_url: `${shop}/collections/gift-boxes`, weight: 60 },
        { long_url: `${shop}/gift-finder${utm("holidays", "newsletter", "email")}`, weight: 40 },
      ],
    },
  ],
];

// The starts of addresses in several countries. They go in X-Forwarded-For, and nothing is sent to them. The sample
// database has a city for each that starts with 81.
const networks = [
  [24, "81.9"],
  [2, "81.5"],
  [9, "78.70"],
  [11, "81.1"],
  [7, "81.2"],
  [2, "81.3"],
  [6, "86.130"],
  [8, "81.4"],
  [5, "81.6"],
  [2, "81.7"],
  [5, "81.8"],
  [4, "117.200"],
  [4, "142.112"],
  [3, "81.10"],
  [2, "83.40"],
  [1, "105.224"],
];
const referrers = [
  [34, ""],
  [24, "www.instagram.com"],
  [14, "www.google.com"],
  [10, "mail.google.com"],
  [7, "t.co"],
  [5, "www.reddit.com"],
  [4, "www.linkedin.com"],
  [2, "bsky.app"],
];
const queries = [
  [70, ""],
  [18, "?qr"],
  [12, "?utm_source=newsletter"],
];
const webKit = "AppleWebKit/605.1.15 (KHTML, like Gecko) Version/18.1";
const blink = "AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0";
const agents = [
  [36, `Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) ${webKit} Mobile/15E148 Safari/604.1`],
  [21, `Mozilla/5.0 (Linux; Android 10; K) ${blink} Mobile Safari/537.36`],
  [18, `Mozilla/5.0 (Windows NT 10.0; Win64; x64) ${blink} Safari/537.36`],
  [12, `Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) ${webKit} Safari/605.1.15`],
  [5, "Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0"],
  [4, `Mozilla/5.0 (iPad; CPU OS 18_1 like Mac OS X) ${webKit} Mobile/15E148 Safari/604.1`],
  [3, "Slackbot-LinkExpanding 1.0"],
  [1, "Mozilla/5.0 (compatible; Googlebot/2.1; +http://www.google.com/bot.html)"],
];

let state = 7;
/** The same numbers on every run. */
export function chance() {
  state = (state * 48_271) % 2_147_483_647;
  return state / 2_147_483_647;
}

function pick(weighted) {
  let left = chance() * weighted.reduce((sum, [weight]) => sum + weight, 0);
  return weighted.find(([weight]) => {
    left -= weight;
    return left < 0;
  })[1];
}

export async function click(server, codes, count) {
  const once = () => {
    const referrer = pick(referrers);
    return server.visit(pick(codes) + pick(queries), {
      Host: brandDomain,
      "User-Agent": pick(agents),
      "X-Forwarded-For": `${pick(networks)}.1.${1 + Math.floor(chance() * 250)}`,
      ...(referrer && { Referer: `https://${referrer}/` }),
    });
  };
  await Promise.all(Array.from({ length: count }, once));
}

async function addTeam(server, target) {
  const { api } = server;
  for (const name of ["wholesale", "pop-up", "accounts"]) await api("POST", "workspaces", { name });
  await api("POST", "keys", { name: "Till receipts", role: "creator", domain: brandDomain, expires_at: inDays(90) });
  const { key } = await api("POST", "keys", { name: "Online shop", role: "owner" });
  await api("POST", "domains", { host: "go.fika.example" }, key);
  await api("POST", "webhooks", { url: `${target.origin}/hooks/linnet`, events: ["link.created", "link.deleted"] });
  return api("POST", "invitations", { email: "maja@example.com", role: "editor" });
}

/** Noor has a second factor. Kenji has proven nothing, and lacks the factor that one of his workspaces requires. */
async function addPeople(server) {
  const { api } = server;
  await addUnprovenUser(server, "Noor H.", { email: "noor@example.com" });
  const noor = await addUser(server, "Noor Haddad", { role: "editor" });
  const totp = await turnOnTotp(server, noor);
  await api("POST", "invitations?workspace=wholesale", { email: noor.email, role: "viewer" });
  const kenji = await addUnprovenUser(server, "Kenji Mori", { role: "viewer" });
  await api("PATCH", `users/${kenji.id}?workspace=accounts`, { role: "viewer" });
  await api("PATCH", "workspaces/accounts", { requires_second_factor: true });
  return { noor: { ...noor, ...totp }, kenji };
}

async function addAbuse({ api }) {
  const long_url = "https://secure-parcel.example.net/track?id=88213";
  const { short_url } = await api("POST", "urls?workspace=wholesale", { long_url, custom_alias: "parcel" });
  await api("POST", "reports", { short_url, reason: "It came by text message, and asks for my card number." });
  await api("PATCH", "urls/parcel?workspace=wholesale", { status: "quarantined", long_url: "https://example.net/" });
  await api("POST", "rules", { pattern: "free-prizes.example", reason: "Phishing kit" });
  await api("POST", "rules", { pattern: "forms.example/d/fika", list: "allow" });
}

/** Gives the paths of two of them, from the server's root. */
async function addReports({ api }) {
  const share = async (fields) => `app/shared/${(await api("POST", "shares", fields)).token}`;
  await share({ code: "gifts", domain: brandDomain });
  return {
    lockedReport: await share({ name: "Print, for the board", tag: "print", password: "beans" }),
    report: await share({ name: "Fika Roasters: all campaigns", domain: brandDomain, expires_at: inDays(60) }),
  };
}

export const sampleSettings = { "webhooks.allow_private": true, "limits.enabled": false, "auth.anonymous": true };

export async function addSampleData(server, target, clicks) {
  const { api } = server;
  const domain = brandDomain;
  await api("POST", "domains", { host: domain });
  await api("PATCH", `domains/${domain}`, { root_url: shop });
  const invitation = await addTeam(server, target);
  const people = await addPeople(server);
  await addAbuse(server);
  await api("POST", "urls?workspace=wholesale", { long_url: shop, custom_alias: "locked", password: "beans" });
  const codes = [
    [1, "gift"],
    [0.4, "menu2"],
    [0.2, "newsleter"],
  ];
  for (const [weight, custom_alias, title, long_url, tags, options] of links) {
    const { short_code } = await api("POST", "urls", { domain, custom_alias, title, long_url, tags, ...options });
    codes.push([weight, short_code]);
  }
  await api("PATCH", `urls/old-menu?domain=${domain}`, { status: "disabled" });
  await api("PATCH", `urls/gifts?domain=${domain}`, { title: "Gift boxes for the holidays", expires_at: inDays(30) });
  await addCities(server);
  await click(server, codes, clicks);
  return { codes, ...people, ...(await addReports(server)), invitationToken: invitation.token };
}

export const sampleCsv = [
  "Title,Bitlink,Long URL,Created,Clicks,Tags",
  `Autumn blend,bit.ly/fika-autumn,${shop}/coffee/autumn-blend,2024-09-02,1840,campaign`,
  `Opening hours,bit.ly/3xQp7Lm,${shop}/visit,2024-03-18,622,print`,
  "Podcast interview,bit.ly/fika-pod,https://audio.example.com/episodes/212,2024-11-27,97,press",
  "Broken row,bit.ly/fika-oops,not a url,2024-12-01,0,",
].join("\n");
