import type { Link } from "../api/types";
import { OutsideLink } from "../ui/outside-link";
import { Card } from "../ui/page";
import { Row } from "../ui/paged";
import { conditionsInWords } from "./field-words";

export function RulesCard({ rules }: Pick<Link, "rules">) {
  return (
    <Card title="Rules" actions={<span class="hint">The first that is met wins</span>}>
      <ol class="rows">
        {rules.map((rule, at) => (
          <Row key={at} title={conditionsInWords(rule.if)} detail={<OutsideLink url={rule.long_url} />} />
        ))}
      </ol>
    </Card>
  );
}
