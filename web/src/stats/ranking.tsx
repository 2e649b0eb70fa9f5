import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { count, share, shortCount } from "../text/numbers";

export interface Ranked {
  key: string;
  label: ComponentChildren;
  amount: number;
  action?: ComponentChildren;
}

const foldedRows = 7;

/** Bars for `rows`, which come largest first. With a `total`, each also has its share of that. */
export function Ranking({ rows, total, empty }: { rows: Ranked[]; total?: number; empty: string }) {
  const [unfolded, setUnfolded] = useState(false);
  const most = rows[0]?.amount;
  // The button takes as much room as one more row.
  const folds = rows.length > foldedRows + 1;
  if (!most) return <p class="nothing">{empty}</p>;
  return (
    <div class="ranking">
      <ol>
        {rows.slice(0, folds && !unfolded ? foldedRows : undefined).map(({ key, label, amount, action }) => (
          <li key={key}>
            <span class="ranking-bar" style={{ "--share": `${(100 * amount) / most}%` }}>
              <span class="clip">{label}</span>
            </span>
            <span class="ranking-amount" title={count(amount)}>
              {shortCount(amount)}
            </span>
            {total !== undefined && <span class="ranking-share">{share(amount, total)}</span>}
            {action}
          </li>
        ))}
      </ol>
      {folds && (
        <button type="button" class="text-button" aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
          {unfolded ? "Show fewer" : `Show all ${count(rows.length)}`}
        </button>
      )}
    </div>
  );
}
