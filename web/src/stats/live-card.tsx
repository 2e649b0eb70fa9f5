import type { Click } from "../api/types";
import { countryName, isCountry, referrerName } from "../text/names";
import { shortName } from "../text/urls";
import { Badge } from "../ui/badge";
import { Card } from "../ui/page";
import { CountryCode } from "./breakdowns";
import { type Live, mostClicksShown } from "./use-live";

function timeOf({ time }: Click) {
  const when = new Date(time);
  const isToday = when.toDateString() === new Date().toDateString();
  return when.toLocaleString(undefined, isToday ? { timeStyle: "medium" } : { day: "numeric", month: "short" });
}

/** `earlier` are stored clicks, which fill the card until live ones do. With `named`, each says which link it was on. */
export function LiveCard({ live, earlier = [], named }: { live: Live; earlier?: Click[]; named?: boolean }) {
  const oldestLive = Date.parse(live.clicks.at(-1)?.time ?? "") || Number.POSITIVE_INFINITY;
  const clicks = [...live.clicks, ...earlier.filter(({ time }) => Date.parse(time) < oldestLive)].slice(
    0,
    mostClicksShown,
  );
  const state = <Badge tone={live.connected ? "good" : undefined}>{live.connected ? "Live" : "Connecting…"}</Badge>;
  const headline = ({ short_url, country }: Click) => {
    if (named && short_url) return shortName({ short_url });
    return isCountry(country) ? countryName(country) : "Unknown country";
  };
  return (
    <Card title="Latest clicks" actions={state}>
      {clicks.length === 0 ? (
        <p class="nothing">Clicks appear here as they happen.</p>
      ) : (
        <ol class="live">
          {clicks.map((click, at) => (
            <li key={at}>
              <CountryCode code={click.country} />
              <span class="clip">
                {headline(click)}{" "}
                <span class="soft">
                  {[click.bot ? "Bot" : click.browser, referrerName(click.referrer)].join(" · ")}
                </span>
              </span>
              <time dateTime={click.time}>{timeOf(click)}</time>
            </li>
          ))}
        </ol>
      )}
    </Card>
  );
}
