import type { Stats } from "../../api/types";
import { periodInWords, timeZone } from "../../text/dates";
import { change, count } from "../../text/numbers";
import { Badge, type Tone } from "../../ui/badge";
import { Chart } from "../chart/chart";
import { PrintedChart } from "../chart/printed-chart";
import { utcDaysEnd } from "../utc-days";

function bucketsInWords(stats: Stats) {
  const local = `By ${stats.interval}, ${timeZone.replaceAll("_", " ")} time`;
  const end = utcDaysEnd(stats, stats);
  if (!end) return local;
  if (Date.parse(end) < Date.parse(stats.to)) return `${local}; older days are UTC days`;
  return stats.interval === "day" ? "By UTC day" : `By ${stats.interval}, from UTC days`;
}

function toneOf(now: number, before: number): Tone | undefined {
  if (now === before) return undefined;
  return now > before ? "good" : "bad";
}

/** `isNeutral` is for a figure of which more is neither good nor bad. */
function Change({ now, before, isNeutral }: { now: number; before: number; isNeutral: boolean }) {
  if (before === 0) return <dd class="change">None before</dd>;
  return (
    <dd class="change">
      <Badge tone={isNeutral ? undefined : toneOf(now, before)}>{change(now, before)}</Badge> from {count(before)}
    </dd>
  );
}

const lifetimeMeaning = "With imported clicks, and no filter";

/** `lifetime` is a link's total, which is null while it cannot be read. */
export function Summary({ stats, lifetime }: { stats: Stats; lifetime?: number | null }) {
  const { previous } = stats;
  const figures = [
    ["Clicks", "clicks", bucketsInWords(stats)],
    ["Unique visitors", "unique_visitors", "One address and browser, per UTC day"],
    ["Bots", "bot_clicks", "Counted apart from people"],
  ] as const;
  const meanings = figures.map(([name, , meaning]) => `${name}: ${meaning}.`);
  if (lifetime !== undefined) meanings.push(`All time: ${lifetimeMeaning}.`);
  return (
    <section class="card full" aria-label="Clicks over time">
      <dl class="figures">
        {figures.map(([name, field, meaning]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd class="figure">{count(stats[field])}</dd>
            {previous && <Change now={stats[field]} before={previous[field]} isNeutral={field === "bot_clicks"} />}
            <dd class="hint">{meaning}</dd>
          </div>
        ))}
        {lifetime !== undefined && (
          <div>
            <dt>All time</dt>
            <dd class="lifetime-figure">{lifetime === null ? "–" : count(lifetime)}</dd>
            <dd class="hint">{lifetimeMeaning}</dd>
          </div>
        )}
      </dl>
      <ul class="chart-legend">
        <li>{periodInWords(stats)}</li>
        {previous && <li>Before: {periodInWords(previous)}</li>}
      </ul>
      <Chart stats={stats} />
      <PrintedChart stats={stats} />
      <p class="hint figures-note">{meanings.join(" ")}</p>
    </section>
  );
}
