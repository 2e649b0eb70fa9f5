import {
  Archive,
  Clock,
  Globe,
  HardDrive,
  Link2,
  LockKeyhole,
  type LucideIcon,
  RotateCw,
  Server,
  Waypoints,
} from "lucide-preact";
import { useState } from "preact/hooks";
import { call, ownUrl } from "../api/client";
import type { Answer, Finding } from "../api/types";
import { useLoad } from "../api/use-load";
import { moment, timeOfDay } from "../text/dates";
import { plural } from "../text/numbers";
import { Badge, type Tone } from "../ui/badge";
import { Button } from "../ui/button";
import { Page } from "../ui/page";
import { Row, RowIcon } from "../ui/paged";
import { Loaded } from "../ui/states";

const checks: Record<Finding["check"], [name: string, icon: LucideIcon]> = {
  base_url: ["Base URL", Link2],
  proxy: ["Proxy", Waypoints],
  domains: ["Domains", Globe],
  certificates: ["Certificates", LockKeyhole],
  disk: ["Disk", HardDrive],
  backup: ["Backup", Archive],
  clock: ["Clock", Clock],
  nodes: ["Nodes", Server],
};

/** In the order in which they are shown. */
const states: [state: Finding["state"], words: string, tone?: Tone][] = [
  ["fault", "Fault", "bad"],
  ["warning", "Warning", "warn"],
  ["ok", "OK", "good"],
  ["skipped", "Skipped"],
];

async function examine(signal: AbortSignal) {
  const url = ownUrl("doctor", { now: new Date().toISOString() });
  const { findings } = await call<Answer<"runDoctor">>(url, { signal });
  return { findings, time: new Date() };
}

const withLocalTimes = (message: string) => message.replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, moment);

function summaryOf(findings: Finding[]) {
  const troubles = (["fault", "warning"] as const).flatMap((trouble) => {
    const { length } = findings.filter(({ state }) => state === trouble);
    return length > 0 ? [plural(length, trouble)] : [];
  });
  return troubles.join(" and ") || "No faults or warnings";
}

function Findings({ findings }: { findings: Finding[] }) {
  const rows = states.flatMap(([state, words, tone]) =>
    findings.filter((finding) => finding.state === state).map((finding) => ({ ...finding, words, tone })),
  );
  return (
    <ul class="rows findings">
      {rows.map(({ check, message, words, tone }, place) => {
        // A newer node behind the same address may have a check that this app does not know.
        const [name, icon] = checks[check] ?? [check, Server];
        const title = (
          <>
            {name} <Badge tone={tone}>{words}</Badge>
          </>
        );
        return <Row key={place} lead={<RowIcon icon={icon} />} title={title} detail={withLocalTimes(message)} />;
      })}
    </ul>
  );
}

export function DoctorScreen() {
  const [round, setRound] = useState(0);
  const load = useLoad(`run ${round}`, examine);
  const isRunning = load.stale;
  const done = isRunning ? undefined : load.data;
  const again = (
    <Button icon={RotateCw} busy={isRunning} onClick={() => isRunning || setRound(round + 1)}>
      Run again
    </Button>
  );
  return (
    <Page title="Doctor" about="Checks how the server is set up, and says what to mend." actions={again}>
      <div class="card">
        <div class="card-head" role="status">
          <h2>{done ? summaryOf(done.findings) : isRunning ? "Checking…" : "No answer"}</h2>
          <span class="hint">{done ? `As of ${timeOfDay(done.time)}` : isRunning && "It can take half a minute."}</span>
        </div>
        <Loaded load={load}>{({ findings }) => <Findings findings={findings} />}</Loaded>
      </div>
    </Page>
  );
}
