// The page at /app/shared/TOKEN, which needs no session.

import { Printer } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import { hasCode } from "../api/client";
import type { SharedStats } from "../api/types";
import { Gate } from "../entry/gate";
import { Splash } from "../entry/starting";
import { ThemeSwitch } from "../shell/theme";
import { Notices } from "../stats/notices";
import { CompareButton, PeriodPicker } from "../stats/view/period-picker";
import { moment } from "../text/dates";
import { shortName } from "../text/urls";
import { Button } from "../ui/button";
import { TextField } from "../ui/fields";
import { Form, type Values } from "../ui/form";
import { Page } from "../ui/page";
import { Loaded } from "../ui/states";
import { LeftOut, ReportCards } from "./report-cards";
import { askForReport, useReport } from "./use-report";

function PasswordGate({ token, onOpen }: { token: string; onOpen(password: string): void }) {
  const open = async ({ password = "" }: Values) => {
    await askForReport(token, password).catch((failure) => {
      if (hasCode(failure, "UNAUTHORIZED")) throw new Error("That is not the report's password.");
      // If the report has gone meanwhile, the page itself says so.
      if (!hasCode(failure, "NOT_FOUND") && !hasCode(failure, "GONE")) throw failure;
    });
    onOpen(password);
  };
  return (
    <Gate title="This report has a password" about="Whoever sent you its address can tell you the password.">
      <Form submit="Open the report" onSubmit={open}>
        <TextField label="Password" name="password" type="password" autocomplete="off" autofocus required />
      </Form>
    </Gate>
  );
}

function headingOf(report: SharedStats["report"] | undefined) {
  if (!report) return { title: "Report" };
  const { name, kind, subject } = report;
  const links = {
    link: shortName({ short_url: subject }),
    tag: `Links tagged “${subject}”`,
    domain: `Links on ${subject}`,
    workspace: `Links of the workspace ${subject}`,
  }[kind];
  return name ? { title: name, about: links } : { title: links };
}

export function ReportPage({ token }: { token: string }) {
  const [password, setPassword] = useState("");
  const load = useReport(token, password);
  // The heading stays while another period fails to load.
  const report = useRef<SharedStats["report"]>();
  report.current = load.data?.stats.report ?? report.current;

  if (hasCode(load.error, "UNAUTHORIZED")) return <PasswordGate token={token} onOpen={setPassword} />;
  if (hasCode(load.error, "GONE")) {
    return <Gate title="This report has expired" about="Ask whoever sent it for a new one." />;
  }
  if (hasCode(load.error, "NOT_FOUND")) {
    const about = "It may have been revoked, or its address may be incomplete. Ask whoever sent it for a new one.";
    return <Gate title="There is no such report" about={about} />;
  }
  if (!report.current && !load.error) return <Splash />;

  const expiry = report.current?.expires_at;
  const printButton = (
    <Button icon={Printer} onClick={() => print()}>
      Print
    </Button>
  );
  return (
    <div class="report-page">
      <main>
        <Page {...headingOf(report.current)}>
          <div class="stats-toolbar">
            <PeriodPicker wholeDays />
            <div class="stats-tools">
              <CompareButton />
              {printButton}
            </div>
          </div>
          <Loaded load={load}>
            {(figures) => (
              <>
                <div class="cards stats-cards">
                  <Notices figures={figures} outdatedSince={load.outdatedSince} />
                  <ReportCards stats={figures.stats} />
                </div>
                <LeftOut stats={figures.stats} />
              </>
            )}
          </Loaded>
        </Page>
      </main>
      <footer>
        <p>A read-only report from Linnet.{expiry && ` It is open until ${moment(expiry)}.`}</p>
        <ThemeSwitch />
      </footer>
    </div>
  );
}
