import { Download, ListOrdered } from "lucide-preact";
import { useEffect, useRef } from "preact/hooks";
import { apiUrl, linkUrl } from "../api/client";
import type { AuditEntry, Click, Link, Page, Stats } from "../api/types";
import { useGet } from "../api/use-load";
import { usePages } from "../api/use-pages";
import { AuditRow } from "../settings/audit-row";
import { BreakdownCard, Breakdowns } from "../stats/breakdowns";
import { LiveCard } from "../stats/live-card";
import { PeriodPicker } from "../stats/period";
import { Summary, seriesDownload } from "../stats/summary";
import { useFigures } from "../stats/use-figures";
import { mostClicksShown, useLive } from "../stats/use-live";
import { download } from "../ui/download";
import { Menu } from "../ui/menu";
import { Card } from "../ui/page";
import { Paged } from "../ui/paged";
import { Loaded } from "../ui/states";
import { RulesCard } from "./rules-card";

export function LinkStats({ link }: { link: Link }) {
  const live = useLive(apiUrl("stats/live", { code: link.short_code, domain: link.domain }));
  const stats = useFigures<Stats>((period, interval) => linkUrl(link, "/stats", { ...period, interval }), live.round);
  const earlier = useGet<Page<Click>>(linkUrl(link, "/clicks", { limit: mostClicksShown }));
  const history = usePages<AuditEntry>(linkUrl(link, "/history", { limit: 5 }));
  const first = useRef(link);
  useEffect(() => {
    if (link !== first.current) for (const load of [stats, earlier, history]) load.reload();
  }, [link]);

  const everyClick = () =>
    download(linkUrl(link, "/clicks", { format: "csv", from: stats.data?.from, to: stats.data?.to }));
  return (
    <>
      <div class="toolbar">
        <PeriodPicker />
        <Menu
          label="CSV"
          icon={Download}
          items={[seriesDownload(stats.data), { label: "Every click", icon: ListOrdered, run: everyClick }]}
        />
      </div>
      <Loaded load={stats}>
        {(figures) => (
          <div class="cards">
            <Summary stats={figures} />
            {(link.split.length > 0 || figures.variants.length > 0) && (
              <div class="full">
                <BreakdownCard title="Variants" stats={figures} traits={["variants"]} />
              </div>
            )}
            {link.rules.length > 0 && (
              <div class="full">
                <RulesCard rules={link.rules} />
              </div>
            )}
            <Breakdowns stats={figures} />
            <LiveCard live={live} earlier={earlier.data?.items} />
            <Card title="History">
              <Paged pages={history} empty={<p class="nothing">No changes are recorded.</p>}>
                {(entry) => <AuditRow key={entry.id} entry={{ ...entry, link: null }} />}
              </Paged>
            </Card>
          </div>
        )}
      </Loaded>
    </>
  );
}
