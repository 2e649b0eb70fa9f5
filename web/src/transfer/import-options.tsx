import type { ImportReport } from "../api/types";
import { useSession } from "../shell/session";
import { timeZone } from "../text/dates";
import { plural } from "../text/numbers";
import { Checkbox, type Choices, plainChoices, SelectField } from "../ui/fields";
import { Card } from "../ui/page";
import type { ImportSettings } from "./import-job";

interface Editor {
  settings: ImportSettings;
  change(changes: Partial<ImportSettings>): void;
}

const fields = {
  long_url: "Destination",
  short_code: "Code",
  short_url: "Short URL",
  domain: "Domain",
  aliases: "More names",
  external_id: "External ID",
  title: "Title",
  notes: "Notes",
  tags: "Tags",
  created_at: "Created",
  starts_at: "Starts",
  expires_at: "Expires",
  expired_url: "After it expires, go to",
  max_clicks: "Click limit",
  clicks: "Clicks",
};

export function ColumnMap({
  settings,
  change,
  headers,
  found,
}: Editor & { headers: string[]; found: ImportReport["columns"] }) {
  const columns = { ...found, ...settings.columns };
  const choices: Choices = [["", "Not in the file"], ...plainChoices([...new Set(headers)].filter(Boolean))];
  return (
    <Card title="Columns">
      <div class="columns narrow">
        {Object.entries(fields).map(([field, label]) => (
          <SelectField
            key={field}
            label={label}
            choices={choices}
            value={columns[field] ?? ""}
            onChoose={(header) => change({ columns: { ...settings.columns, [field]: header } })}
          />
        ))}
      </div>
    </Card>
  );
}

const conflicts: Choices = [
  ["report", "Keep mine, and report the row"],
  ["update", "Update mine from the file"],
];

const dateOrders: Choices = [
  ["", "Tell from the file"],
  ["dmy", "Day first (31/12)"],
  ["mdy", "Month first (12/31)"],
];

const zones: Choices = [
  ["", "UTC"],
  ...plainChoices([...new Set([timeZone, ...Intl.supportedValuesOf("timeZone")])].filter((zone) => zone !== "UTC")),
];

export function ImportOptions({ settings, change, found }: Editor & { found: ImportReport["domains"] }) {
  const { can, domains } = useSession();
  const hosts = plainChoices(domains.map(({ host }) => host));
  const send = (from: string | null, to: string) =>
    change(from ? { domains: { ...settings.domains, [from]: to } } : { domain: to });
  return (
    <Card title="Options">
      <div class="stack">
        <div class="columns">
          <SelectField
            label="If a code is taken by a different link"
            choices={conflicts}
            value={settings.on_conflict}
            onChoose={(on_conflict) => change({ on_conflict })}
          />
          <SelectField
            label="Time zone of dates that have none"
            choices={zones}
            value={settings.tz}
            onChoose={(tz) => change({ tz })}
          />
          <SelectField
            label="Order of day and month"
            choices={dateOrders}
            value={settings.date_order}
            onChoose={(date_order) => change({ date_order })}
          />
          {found.map(({ from, to, rows }) => (
            <SelectField
              key={from}
              label={`${plural(rows, "row")} ${from ? `on ${from}` : "with no domain"} will go to`}
              choices={hosts}
              value={(from ? settings.domains[from] : settings.domain) || to}
              onChoose={(host) => send(from, host)}
            />
          ))}
        </div>
        {can.administer && (
          <Checkbox
            label="Trust the file's destinations"
            hint="Keeps intranet, ftp: and chained destinations, which are otherwise refused."
            checked={settings.trust_targets}
            onCheck={(trust_targets) => change({ trust_targets })}
          />
        )}
      </div>
    </Card>
  );
}
