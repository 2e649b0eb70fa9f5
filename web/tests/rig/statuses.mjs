// Made-up domains and their states, for what a real server would take days or public addresses to reach.

const server_addresses = ["203.0.113.7", "2001:db8::7"];
const inDays = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

export function statusOf(host, dns = {}, certificate = {}, www = null) {
  const blank = { source: null, expires_at: null, renews_at: null, next_try_at: null, error: null };
  return {
    host,
    dns: { state: "here", addresses: server_addresses, server_addresses, message: "It points here.", ...dns },
    certificate: { state: "valid", ...blank, message: "It is renewed by itself.", ...certificate },
    www,
  };
}

const noRecords = { state: "missing", addresses: [], message: "DNS has no address for it." };
const elsewhere = { state: "elsewhere", addresses: ["198.51.100.4"], message: "Something else answers there." };
const waiting = { state: "waiting", message: "It is ordered once the name points here." };
const error = "urn:ietf:params:acme:error:caa: The CAA record of the domain forbids this authority to issue for it.";

export const awaitingDns = (host) => statusOf(host, noRecords, waiting);
export const ordering = (host) => statusOf(host, {}, { state: "pending", message: "It is being ordered." });

export const everyState = [
  statusOf("well.example", {}, { expires_at: inDays(70), renews_at: inDays(40) }, statusOf("www.well.example")),
  statusOf("a-rather-long-name.of-a-department.moved.example", elsewhere, waiting),
  ordering("new.example"),
  statusOf("stuck.example", {}, { expires_at: inDays(9), renews_at: inDays(-21), next_try_at: inDays(0.5), error }),
  statusOf(
    "lapsed.example",
    { state: "unknown", addresses: [], message: "DNS did not answer." },
    { state: "expired", expires_at: inDays(-2), message: "Browsers refuse it." },
  ),
];

export const domainCalls = /\/api\/v1\/domains\b/;

/**
 * Makes the workspace seem to have these domains beside its default one. `answer` may give another status for a host,
 * or null for a call that fails.
 */
export function pretendDomains(page, statuses, answer = (_host, usual) => usual) {
  const all = [statusOf("sho.example"), ...statuses];
  const items = all.map(({ host }, place) => ({ host, is_default: place === 0, verified: true, verification: null }));
  return page.route(domainCalls, async (route) => {
    const [host, call] = new URL(route.request().url()).pathname.split("/").slice(4);
    if (!host) return route.fulfill({ json: { items, next_cursor: null } });
    const json = await answer(
      host,
      all.find((status) => status.host === host),
      call,
    );
    return json ? route.fulfill({ json }) : route.abort();
  });
}
