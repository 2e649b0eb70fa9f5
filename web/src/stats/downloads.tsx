import { ChartBar, Download, FileSpreadsheet, Link2, ListOrdered } from "lucide-preact";
import type { Query } from "../api/client";
import type { Stats, Trait } from "../api/types";
import { moment, timeZone } from "../text/dates";
import { Button } from "../ui/button";
import { closeDialog, Dialog, openDialog } from "../ui/dialog";
import { download, saveFile } from "../ui/download";
import { SelectField } from "../ui/fields";
import { FormDialog, type Values } from "../ui/form";
import { Menu } from "../ui/menu";
import { csvName } from "./file-name";
import { seriesFile } from "./series-file";
import type { Subject } from "./subject";
import { traits } from "./traits";
import { useFilters } from "./view/filters";

/** What is on the screen, which every file follows. */
interface View {
  subject: Subject;
  stats: Stats;
  filters: Query;
}

/** It never has `compare`, which the server refuses for the file of a breakdown. */
const csvOf = ({ stats: { from, to }, filters }: View) => ({ ...filters, from, to, tz: timeZone, format: "csv" });

const nameOf = ({ subject, stats }: View, contents: string, from = stats.from) =>
  csvName(subject.name, contents, { from, to: stats.to });

const mostTopLinks = 1000;

export const downloadBreakdown = (view: View, breakdown: Trait) =>
  download(
    view.subject.statsUrl({ ...csvOf(view), interval: view.stats.interval, breakdown }),
    nameOf(view, breakdown),
  );

function BreakdownDialog({ view }: { view: View }) {
  const choices = Object.entries(traits).map(([trait, { many }]) => [trait, many] as const);
  const save = async ({ trait }: Values) => void downloadBreakdown(view, trait as Trait);
  return (
    <FormDialog title="Download a breakdown" submit="Download" onSubmit={save}>
      <SelectField
        label="Breakdown"
        hint="For the period and the filters on the screen."
        name="trait"
        choices={choices}
      />
    </FormDialog>
  );
}

function OlderClicksDialog({ view }: { view: View }) {
  const { from, to, kept_from } = view.stats;
  const since = moment(kept_from.raw);
  const instead = "They still count in the figures and in the other files, for as long as their sums are kept.";
  if (Date.parse(to) <= Date.parse(kept_from.raw)) {
    return (
      <Dialog title="These clicks are too old to list">
        <div class="stack">
          <p class="soft">
            Clicks before {since} are no longer kept one by one. {instead}
          </p>
          <div class="form-end">
            <Button onClick={closeDialog}>Done</Button>
          </div>
        </div>
      </Dialog>
    );
  }
  const startsEarlier = Date.parse(from) < Date.parse(kept_from.raw);
  const query = { ...csvOf(view), from: startsEarlier ? kept_from.raw : from };
  const save = async () => void download(view.subject.clicksUrl(query), nameOf(view, "clicks", query.from));
  return (
    <FormDialog title="Only the newer clicks can be listed" submit="Download the newer ones" onSubmit={save}>
      <p class="soft">
        {startsEarlier ? `Clicks before ${since}` : "The oldest clicks of this period"} are no longer kept one by one,
        so the file leaves them out. {instead}
      </p>
    </FormDialog>
  );
}

function downloadClicks(view: View) {
  const { from, kept_from, resolution } = view.stats;
  const areAllKept = resolution === "millisecond" && Date.parse(from) >= Date.parse(kept_from.raw);
  if (areAllKept) download(view.subject.clicksUrl(csvOf(view)), nameOf(view, "clicks"));
  else openDialog(<OlderClicksDialog view={view} />);
}

export function CsvMenu({ subject, stats }: { subject: Subject; stats: Stats | undefined }) {
  const filters = useFilters().query;
  if (!stats) {
    return (
      <div class="menu">
        <Button icon={Download} disabled>
          CSV
        </Button>
      </div>
    );
  }
  const view = { subject, stats, filters };
  const topUrl = subject.topUrl?.({ ...csvOf(view), limit: mostTopLinks });
  const saveSeries = () => saveFile(seriesFile(stats), nameOf(view, `clicks-by-${stats.interval}`));
  const items = [
    { label: `Clicks by ${stats.interval}`, icon: FileSpreadsheet, run: saveSeries },
    { label: "A breakdown…", icon: ChartBar, run: () => openDialog(<BreakdownDialog view={view} />) },
    topUrl !== undefined && { label: "Top links", icon: Link2, run: () => download(topUrl, nameOf(view, "top-links")) },
    { label: "Every click", icon: ListOrdered, run: () => downloadClicks(view) },
  ];
  return <Menu label="CSV" icon={Download} items={items} />;
}
