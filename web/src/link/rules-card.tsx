import type { Conditions, Link } from "../api/types";
import { moment } from "../text/dates";
import { countryName } from "../text/names";
import { OutsideLink } from "../ui/outside-link";
import { Card } from "../ui/page";
import { Row } from "../ui/paged";

function inWords({ countries, devices, systems, languages, from, until }: Conditions) {
  const anyOf = (lead: string, items?: string[]) => items?.length && `${lead} ${items.join(" or ")}`;
  const parts = [
    anyOf(
      "in",
      countries?.map((code) => countryName(code.toUpperCase())),
    ),
    anyOf("on", devices),
    anyOf("with", systems),
    anyOf("who prefer", languages),
    from && `from ${moment(from)}`,
    until && `until ${moment(until)}`,
  ];
  return `Visitors ${parts.filter(Boolean).join(", ")}`;
}

export function RulesCard({ rules }: Pick<Link, "rules">) {
  return (
    <Card title="Rules" actions={<span class="hint">The first that is met wins</span>}>
      <ol class="rows">
        {rules.map((rule, at) => (
          <Row key={at} title={inWords(rule.if)} detail={<OutsideLink url={rule.long_url} />} />
        ))}
      </ol>
    </Card>
  );
}
