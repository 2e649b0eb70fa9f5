import { Ban, Globe, ShieldCheck, UserX } from "lucide-preact";
import { apiUrl, patch, post } from "../api/client";
import type { Body, Report } from "../api/types";
import { usePages } from "../api/use-pages";
import { RecordsPage } from "../settings/records-page";
import { changeQuery, usePlace } from "../shell/router";
import { capitalised } from "../text/names";
import { plural } from "../text/numbers";
import { shortName, withScheme } from "../text/urls";
import { Badge, StatusBadge } from "../ui/badge";
import { Button } from "../ui/button";
import { Segments, TextField, verbatim } from "../ui/fields";
import { confirm } from "../ui/form";
import { Menu } from "../ui/menu";
import { Row } from "../ui/paged";
import { Empty } from "../ui/states";
import { Ago } from "../ui/time";
import { attempt, toast } from "../ui/toast";

type Resolution = Body<"resolveReport">["resolution"];

/** Lower ids stand for anonymous callers and the admin key. */
const firstCreator = 2;

const hostOf = (url: string) => /^https?:\/\/([^/:?#]+)/.exec(url)?.[1];

async function ban(what: Body<"ban">) {
  const { banned } = await post<"ban">(apiUrl("bans"), what);
  toast(banned === undefined ? "Banned the host." : `Banned ${plural(banned, "link")}.`);
}

function Verdicts({ report, onResolved }: { report: Report; onResolved(): void }) {
  const resolve = (resolution: Resolution) =>
    patch<"resolveReport">(apiUrl(`reports/${report.id}`), { resolution }).then(onResolved);
  const decide = (resolution: Resolution) => () => attempt(resolve(resolution), capitalised(resolution));
  const banWider = (title: string, message: string, what: Body<"ban">) => () =>
    confirm({ title, message, submit: "Ban" }, () => ban(what).then(() => resolve("banned")));
  const hosts = [...new Set(report.destinations.map(hostOf))].filter((host) => host !== undefined);
  const wider = [
    ...hosts.map((host) => ({
      label: `Ban ${host}`,
      icon: Globe,
      run: banWider(`Ban ${host}?`, "Every link to it is banned for good, and no new one can be made.", {
        host,
        reason: report.reason,
      }),
    })),
    report.creator >= firstCreator && {
      label: "Ban all of its creator's links",
      icon: UserX,
      run: banWider("Ban all of this creator's links?", "That takes in every workspace, and the keys that they made.", {
        creator: report.creator,
      }),
    },
  ];
  return (
    <>
      <Button onClick={decide("dismissed")}>Dismiss</Button>
      {["quarantined", "banned"].includes(report.status) && <Button onClick={decide("released")}>Release</Button>}
      <Button look="danger" onClick={decide("banned")}>
        Ban
      </Button>
      <Menu label="Wider bans" items={wider} />
    </>
  );
}

function ReportRow({ report, onResolved }: { report: Report; onResolved(): void }) {
  return (
    <Row
      title={
        <>
          {shortName(report)}
          <StatusBadge status={report.status} />
        </>
      }
      detail={
        <>
          {report.source === "visitor" ? "Reported by a visitor" : "Flagged by the server"} ·{" "}
          <Ago time={report.created_at} /> · Workspace {report.workspace}
        </>
      }
      actions={
        report.resolution ? (
          <Badge>Closed: {report.resolution}</Badge>
        ) : (
          <Verdicts report={report} onResolved={onResolved} />
        )
      }
    >
      <div class="inset report">
        <p>{report.reason}</p>
        {/* As text, since they may be harmful. */}
        {report.destinations.map((url) => (
          <code key={url}>{url}</code>
        ))}
      </div>
    </Row>
  );
}

const views = [
  ["", "Open"],
  ["all", "All"],
] as const;

export function ModerationScreen() {
  const { status = "" } = usePlace().query;
  const pages = usePages<Report>(apiUrl("reports", { status, limit: 50 }));
  const banLink = () =>
    confirm(
      {
        title: "Ban a link",
        message: "Its visitors are told that it is banned.",
        submit: "Ban",
        fields: <TextField label="Short link" name="url" {...verbatim} required />,
      },
      ({ url = "" }) => ban({ short_url: withScheme(url) }).then(pages.reload),
    );
  const actions = (
    <>
      <Segments label="Reports" choices={views} value={status} onChoose={(choice) => changeQuery({ status: choice })} />
      <Button icon={Ban} onClick={banLink}>
        Ban a link
      </Button>
    </>
  );
  const empty = (
    <Empty icon={ShieldCheck} title="Nothing to review">
      Visitors' reports and quarantined links come here.
    </Empty>
  );
  return (
    <RecordsPage
      title="Moderation"
      about="Reported and suspect links, from every workspace."
      actions={actions}
      pages={pages}
      empty={empty}
    >
      {(report) => <ReportRow key={report.id} report={report} onResolved={pages.reload} />}
    </RecordsPage>
  );
}
