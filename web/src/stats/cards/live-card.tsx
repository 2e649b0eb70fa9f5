import type { Click } from "../../api/types";
import { countryName, isCountry, referrerName } from "../../text/names";
import { shortName } from "../../text/urls";
import { Badge } from "../../ui/badge";
import { Card } from "../../ui/page";
import { Loaded } from "../../ui/states";
import type { Subject } from "../subject";
import { CountryCode } from "../traits";
import { useStoredClicks } from "../use-figures";
import { type Live, mostClicksShown } from "../use-live";
import { useFilters } from "../view/filters";

function timeOf({ time }: Click) {
  const when = new Date(time);
  const isToday = when.toDateString() === new Date().toDateString();
  return when.toLocaleString(undefined, isToday ? { timeStyle: "medium" } : { day: "numeric", month: "short" });
}

/** A click has no id, so this tells whether one from the stream has been stored since. */
const signatureOf = ({ time, country, browser, referrer }: Click) => [time, country, browser, referrer].join(" ");

function newestOf(streamed: Click[], stored: Click[]) {
  const known = new Set(stored.map(signatureOf));
  return [...streamed.filter((click) => !known.has(signatureOf(click))), ...stored]
    .sort((one, other) => Date.parse(other.time) - Date.parse(one.time))
    .slice(0, mostClicksShown);
}

function Clicks({ clicks, named }: { clicks: Click[]; named?: boolean }) {
  const { isFiltered } = useFilters();
  if (clicks.length === 0) {
    return <p class="nothing">{isFiltered ? "Clicks that match" : "Clicks"} appear here as they happen.</p>;
  }
  const headline = ({ short_url, country }: Click) => {
    if (named && short_url) return shortName({ short_url });
    return isCountry(country) ? countryName(country) : "Unknown country";
  };
  return (
    <ol class="live">
      {clicks.map((click, at) => (
        <li key={at}>
          <CountryCode code={click.country} />
          <span class="clip">
            {headline(click)}{" "}
            <span class="soft">{[click.bot ? "Bot" : click.browser, referrerName(click.referrer)].join(" · ")}</span>
          </span>
          <time dateTime={click.time}>{timeOf(click)}</time>
        </li>
      ))}
    </ol>
  );
}

/** With `named`, each click says which link it was on. */
export function LiveCard({ subject, live, named }: { subject: Subject; live: Live; named?: boolean }) {
  const stored = useStoredClicks(subject, live);
  const state = <Badge tone={live.connected ? "good" : undefined}>{live.connected ? "Live" : "Connecting…"}</Badge>;
  return (
    <Card title="Latest clicks" actions={state}>
      <Loaded load={stored}>{(clicks) => <Clicks clicks={newestOf(live.clicks, clicks)} named={named} />}</Loaded>
    </Card>
  );
}
