import { ListFilter, X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count, share, shortCount } from "../../text/numbers";

export interface Ranked {
  key: string;
  label: ComponentChildren;
  amount: number;
  /** Stays in view, however long the label is. */
  badge?: ComponentChildren;
  action?: ComponentChildren;
  /** Makes the row a button that filters by it. */
  filter?: { isOn: boolean; toggle(): void };
}

function Bar({ row: { label, amount, badge, filter }, most }: { row: Ranked; most: number }) {
  const look = { class: "ranking-bar", style: { "--share": `${(100 * amount) / most}%` } };
  const text = <span class="clip">{label}</span>;
  if (!filter) {
    return (
      <span {...look}>
        {text}
        {badge}
      </span>
    );
  }
  return (
    <button type="button" {...look} aria-pressed={filter.isOn} onClick={filter.toggle}>
      {text}
      {filter.isOn ? <X /> : <ListFilter />}
    </button>
  );
}

interface RankingProps {
  rows: Ranked[];
  /** Gives each row its share of this. */
  total?: number;
  empty: string;
  foldedRows?: number;
}

/** Bars for `rows`, which come largest first. */
export function Ranking({ rows, total, empty, foldedRows = 7 }: RankingProps) {
  const [unfolded, setUnfolded] = useState(false);
  const most = Math.max(0, ...rows.map(({ amount }) => amount));
  // The button takes as much room as one more row.
  const folds = rows.length > foldedRows + 1;
  const shown = folds && !unfolded ? rows.slice(0, foldedRows) : rows;
  if (!most) return <p class="nothing">{empty}</p>;
  return (
    <div class="ranking">
      <ol>
        {shown.map((row) => (
          <li key={row.key}>
            <Bar row={row} most={most} />
            <span class="ranking-amount" title={count(row.amount)}>
              {shortCount(row.amount)}
            </span>
            {total !== undefined && <span class="ranking-share">{share(row.amount, total)}</span>}
            {row.action && <span class="ranking-action">{row.action}</span>}
          </li>
        ))}
      </ol>
      {folds && (
        <button type="button" class="text-button" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? "Show fewer" : `Show all ${count(rows.length)}`}
        </button>
      )}
      {shown !== rows && <p class="hint print-only">and {count(rows.length - shown.length)} more</p>}
    </div>
  );
}
