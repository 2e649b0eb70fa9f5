import { useLasting } from "../state/use-lasting";
import { count, plural } from "../text/numbers";

interface SummaryProps {
  /** The call whose rows are awaited, if any. */
  awaited: string | null;
  isSearch: boolean;
  isFiltered: boolean;
  total: number | undefined;
  isCounting: boolean;
}

const patienceMilliseconds = 1500;

/** The line above the rows: how many links match, or why they take so long. */
export function Summary({ awaited, isSearch, isFiltered, total, isCounting }: SummaryProps) {
  const isSlow = useLasting(awaited, patienceMilliseconds);
  const sentence = () => {
    if (isSlow && isSearch)
      return "Still searching. A large workspace's first search takes a while; later ones are quick.";
    if (isSlow) return "Still loading. In a large workspace, this can take a while the first time.";
    if (total === undefined) return isCounting ? "Counting…" : "";
    if (!isFiltered) return plural(total, "link");
    return total === 1 ? "1 link matches" : `${count(total)} links match`;
  };
  return (
    <p class="list-summary" role="status" aria-busy={isCounting}>
      {sentence()}
    </p>
  );
}
