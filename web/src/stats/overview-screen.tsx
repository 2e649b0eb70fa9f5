import { Download } from "lucide-preact";
import { useState } from "preact/hooks";
import { apiUrl, type Query } from "../api/client";
import type { Answer, LinkName, Stats } from "../api/types";
import { useTags } from "../compose/tags-field";
import { keyOf } from "../link/link-actions";
import { LinkMention } from "../link/link-mention";
import { ScopeFilters } from "../list/filters";
import { href, usePlace } from "../shell/router";
import { useSession } from "../shell/session";
import { plainChoices, Select } from "../ui/fields";
import { Menu } from "../ui/menu";
import { Card, Page } from "../ui/page";
import { Loaded } from "../ui/states";
import { BreakdownCard, Breakdowns } from "./breakdowns";
import { LiveCard } from "./live-card";
import { PeriodPicker } from "./period";
import { Ranking } from "./ranking";
import { Summary, seriesDownload } from "./summary";
import { useFigures } from "./use-figures";
import { useLive } from "./use-live";

const limit = 50;

function TopLinks({ scope, round }: { scope: Query; round: number }) {
  const top = useFigures<Answer<"topLinks">>((period) => apiUrl("stats/top", { ...scope, ...period, limit }), round);
  const label = (link: LinkName) => <LinkMention link={link} detail={link.title} />;
  return (
    <Card title="Top links">
      <Loaded load={top}>
        {({ items }) => (
          <Ranking
            empty="No clicks in this period."
            rows={items.map((link) => ({ key: keyOf(link), label: label(link), amount: link.clicks }))}
          />
        )}
      </Loaded>
    </Card>
  );
}

function MissedCodes({ hosts, round }: { hosts: string[]; round: number }) {
  const { can } = useSession();
  const [chosen, setChosen] = useState("");
  const domain = hosts.includes(chosen) ? chosen : hosts[0];
  const missed = useFigures<Answer<"missedCodes">>(
    (period) => apiUrl("stats/missed", { domain, ...period, limit }),
    round,
  );
  const claim = (code: string) =>
    can.edit && (
      <a class="text-button" href={href("", { alias: code, on: domain })} aria-label={`Create ${code}`}>
        Create
      </a>
    );
  return (
    <Card
      title="Missed codes"
      actions={
        <Select
          class="filter"
          aria-label="Missed on"
          choices={plainChoices(hosts)}
          value={domain}
          onChoose={setChosen}
        />
      }
    >
      <Loaded load={missed}>
        {({ items }) => (
          <Ranking
            empty="Nobody asked for a code that has no link."
            rows={items.map(({ code, visits }) => ({
              key: code,
              label: `/${code}`,
              amount: visits,
              action: claim(code),
            }))}
          />
        )}
      </Loaded>
    </Card>
  );
}

export function OverviewScreen() {
  const { can, domains } = useSession();
  const { tag, domain } = usePlace().query;
  const scope = { tag, domain };
  const live = useLive(apiUrl("stats/live", scope));
  const stats = useFigures<Stats>((period, interval) => apiUrl("stats", { ...scope, ...period, interval }), live.round);
  // Every workspace shares the default domain, so only admins see what was missed there.
  const missedOn = domains.filter(
    ({ host, is_default }) => (can.administer || !is_default) && (!domain || host === domain),
  );
  return (
    <Page title="Overview" actions={<Menu label="CSV" icon={Download} items={[seriesDownload(stats.data)]} />}>
      <div class="toolbar">
        <PeriodPicker />
        <ScopeFilters tags={useTags().names} />
      </div>
      <Loaded load={stats}>
        {(figures) => (
          <div class="cards">
            <Summary stats={figures} />
            <TopLinks scope={scope} round={live.round} />
            <LiveCard live={live} named />
            <Breakdowns stats={figures} />
            {missedOn.length > 0 && !tag && (
              <MissedCodes hosts={missedOn.map(({ host }) => host).reverse()} round={live.round} />
            )}
            {figures.variants.length > 0 && <BreakdownCard title="Variants" stats={figures} traits={["variants"]} />}
          </div>
        )}
      </Loaded>
    </Page>
  );
}
