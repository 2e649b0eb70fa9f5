import { useState } from "preact/hooks";
import { apiUrl, call } from "../../api/client";
import { inPlainWords } from "../../api/plain-words";
import type { Answer, Stats } from "../../api/types";
import { useSteadyLoad } from "../../api/use-steady-load";
import { href } from "../../shell/router";
import { useSession } from "../../shell/session";
import { utcDay } from "../../text/dates";
import { plainChoices, Select } from "../../ui/fields";
import { Card } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { useRanking } from "../use-figures";
import type { Live } from "../use-live";
import { Ranking } from "./ranking";

/** Offers Create only if the form would take the code as an alias. */
function Claim({ code, domain, round }: { code: string; domain: string | undefined; round: number }) {
  const url = apiUrl(`aliases/${encodeURIComponent(code)}`, { domain });
  const check = useSteadyLoad(url, (signal) => call<Answer<"checkAlias">>(url, { signal }), round);
  if (!check.data || check.stale) return null;
  if (check.data.available) {
    return (
      <a class="text-button" href={href("", { alias: code, on: domain })} aria-label={`Create ${code}`}>
        Create
      </a>
    );
  }
  return (
    <span class="hint" title={inPlainWords(check.data.message ?? "")}>
      {check.data.error === "ALIAS_TAKEN" ? "Now taken" : "Not allowed"}
    </span>
  );
}

/** Each row asks for itself, so the rows do not follow every refresh of the figures. */
const roundsPerCheck = 4;

export function MissedCodes({ hosts, stats, live }: { hosts: string[]; stats: Stats; live: Live }) {
  const { can } = useSession();
  const [chosen, setChosen] = useState("");
  const domain = hosts.includes(chosen) ? chosen : hosts[0];
  const missed = useRanking<Answer<"missedCodes">>(
    (period) => apiUrl("stats/missed", { domain, ...period, limit: 50 }),
    live.round,
  );
  const checks = live.gaps + Math.floor(live.round / roundsPerCheck);
  const rowOf = ({ code, visits }: { code: string; visits: number }) => ({
    key: code,
    label: `/${code}`,
    amount: visits,
    action: can.edit && !missed.stale && <Claim code={code} domain={domain} round={checks} />,
  });
  const reachesTooFar = Date.parse(stats.from) < Date.parse(stats.kept_from.raw);
  const empty = reachesTooFar ? "None is kept from this period." : "Nobody asked for a code that has no link.";
  const choice = (
    <Select class="filter" aria-label="Missed on" choices={plainChoices(hosts)} value={domain} onChoose={setChosen} />
  );
  return (
    <Card title="Missed codes" actions={choice}>
      <Loaded load={missed}>{({ items }) => <Ranking empty={empty} rows={items.map(rowOf)} />}</Loaded>
      {reachesTooFar && <p class="card-note">Missed codes are kept only from {utcDay(stats.kept_from.raw)}.</p>}
    </Card>
  );
}
