// A new server's clicks are all of today. For the pictures, these spread the true totals over past days.

import { chance } from "../rig/sample-data.mjs";

function spread(total, days) {
  const peak = Math.floor(days * (0.45 + 0.45 * chance()));
  const weights = Array.from({ length: days }, (_, day) => {
    const afterMailing = day < peak ? 0 : 1.5 * 0.6 ** (day - peak);
    return (0.7 + day / days + afterMailing) * (day % 7 > 4 ? 0.7 : 1) * (0.85 + 0.3 * chance());
  });
  const sum = weights.reduce((a, b) => a + b);
  return weights.map((weight) => Math.round((total * weight) / sum));
}

const edits = {
  stats(stats) {
    const { previous } = stats;
    if (previous) {
      for (const figure of ["clicks", "unique_visitors", "bot_clicks"])
        previous[figure] = Math.round(stats[figure] * (0.75 + 0.15 * chance()));
    }
    for (const { series, clicks } of previous ? [stats, previous] : [stats]) {
      for (const [day, count] of spread(clicks, series.length).entries()) series[day].clicks = count;
    }
  },
  trends(body) {
    body.items = body.items.map(
      (days) =>
        days &&
        spread(
          days.reduce((a, b) => a + b),
          days.length,
        ),
    );
  },
  urls({ items = [] }) {
    for (const [at, link] of items.entries())
      link.created_at = new Date(Date.now() - (30 + at * at * 2) * 86_400_000).toISOString();
  },
};

export async function inventHistory(page, origin) {
  for (const [call, edit] of Object.entries(edits)) {
    await page.route(
      ({ pathname }) => pathname.endsWith(`/${call}`),
      async (route) => {
        if (call === "urls" && route.request().method() === "POST") return route.continue();
        const { pathname, search } = new URL(route.request().url());
        const response = await route.fetch({ url: origin + pathname + search });
        const json = await response.json();
        if (response.ok()) edit(json);
        await route.fulfill({ response, json });
      },
    );
  }
}
