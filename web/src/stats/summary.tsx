import { FileSpreadsheet } from "lucide-preact";
import type { Stats } from "../api/types";
import { localMoment, timeZone } from "../text/dates";
import { count } from "../text/numbers";
import { download } from "../ui/download";
import type { MenuItem } from "../ui/menu";
import { Chart } from "./chart";

export function Summary({ stats }: { stats: Stats }) {
  const figures = [
    ["Clicks", stats.clicks, `By ${stats.interval}, ${timeZone.replaceAll("_", " ")} time`],
    ["Unique visitors", stats.unique_visitors, "One address and browser, per UTC day"],
    ["Bots", stats.bot_clicks, "Crawlers and previews, counted apart"],
  ] as const;
  return (
    <section class="card full" aria-label="Clicks over time">
      <dl class="figures">
        {figures.map(([name, amount, meaning]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd class="figure">{count(amount)}</dd>
            <dd class="hint">{meaning}</dd>
          </div>
        ))}
      </dl>
      <Chart stats={stats} />
      <p class="hint figures-note">{figures.map(([name, , meaning]) => `${name}: ${meaning}.`).join(" ")}</p>
    </section>
  );
}

export function seriesDownload(stats: Stats | undefined): MenuItem | false {
  if (!stats) return false;
  const run = () => {
    const lines = stats.series.map(
      ({ start, clicks }) => `${localMoment(new Date(start)).replace("T", " ")},${clicks}\r\n`,
    );
    download(
      new Blob([`start (${timeZone}),clicks\r\n`, ...lines], { type: "text/csv" }),
      `clicks-by-${stats.interval}.csv`,
    );
  };
  return { label: `Clicks by ${stats.interval}`, icon: FileSpreadsheet, run };
}
