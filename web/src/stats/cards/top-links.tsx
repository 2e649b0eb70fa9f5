import type { Query } from "../../api/client";
import type { Answer } from "../../api/types";
import { keyOf } from "../../link/link-actions";
import { LinkMention } from "../../link/link-mention";
import { StatusBadge } from "../../ui/badge";
import { Card } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { useRanking } from "../use-figures";
import { useFilters } from "../view/filters";
import { usePeriod } from "../view/period";
import { useNoClicks } from "./exploring";
import { Ranking } from "./ranking";

type Top = Answer<"topLinks">;

export function TopLinks({ urlOf, round }: { urlOf(query: Query): string; round: number }) {
  const filters = useFilters().query;
  const view = { ...usePeriod().address, ...filters };
  const empty = useNoClicks();
  const top = useRanking<Top>((period) => urlOf({ ...filters, ...period, limit: 50 }), round);
  const rowOf = (link: Top["items"][number]) => ({
    key: keyOf(link),
    label: <LinkMention link={link} detail={link.title} view={view} />,
    // One that has left the workspace says so itself.
    badge: link.status !== "active" && link.long_url !== "" && <StatusBadge status={link.status} />,
    amount: link.clicks,
  });
  return (
    <Card title="Top links">
      <Loaded load={top}>{({ items }) => <Ranking empty={empty} rows={items.map(rowOf)} />}</Loaded>
    </Card>
  );
}
