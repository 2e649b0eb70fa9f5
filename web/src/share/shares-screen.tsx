import { Boxes, Globe, Link2, type LucideIcon, Plus, Share2, Tag } from "lucide-preact";
import { apiUrl, hasCode, remove } from "../api/client";
import type { SharedReport } from "../api/types";
import { usePages } from "../api/use-pages";
import { RecordsPage } from "../settings/records-page";
import { href, linkHref } from "../shell/router";
import { day, moment } from "../text/dates";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { confirm } from "../ui/form";
import { Row, RowIcon } from "../ui/paged";
import { Empty } from "../ui/states";
import { openShareDialog } from "./share-dialog";

const icons: Record<SharedReport["kind"], LucideIcon> = { link: Link2, tag: Tag, domain: Globe, workspace: Boxes };

function subjectOf({ kind, code, tag, domain }: SharedReport) {
  if (kind === "link") return code ? [domain, code].filter(Boolean).join("/") : "A link that is no longer here";
  if (kind === "tag") return `Links tagged “${tag}”${domain ? ` on ${domain}` : ""}`;
  return kind === "domain" ? `Links on ${domain ?? "a removed domain"}` : "The whole workspace";
}

const statsHref = ({ code, tag, domain }: SharedReport) =>
  code ? linkHref({ short_code: code, domain: domain ?? "" }) : href("overview", { tag, domain });

function expiryOf({ expires_at, status }: SharedReport) {
  if (!expires_at) return "Never expires";
  return `${status === "expired" ? "Expired" : "Expires"} ${moment(expires_at)}`;
}

function ReportRow({ report, onRevoke }: { report: SharedReport; onRevoke(): void }) {
  const { name, kind, has_password, status, created_at } = report;
  return (
    <Row
      lead={<RowIcon icon={icons[kind]} />}
      title={
        <>
          {name ?? subjectOf(report)}
          {has_password && <Badge>Password</Badge>}
          {status === "expired" && <Badge tone="warn">Expired</Badge>}
          {status === "link_gone" && <Badge tone="warn">Its link is gone</Badge>}
        </>
      }
      detail={
        <>
          {status === "link_gone" ? (
            `${name ? `${subjectOf(report)} · ` : ""}Opens again if the link is restored or moved back`
          ) : (
            <a href={statsHref(report)}>{name ? subjectOf(report) : "Its stats"}</a>
          )}{" "}
          · Created {day(created_at)} · {expiryOf(report)}
        </>
      }
      actions={<Button onClick={onRevoke}>Revoke</Button>}
    />
  );
}

/** A teammate may have been first, and then it is revoked all the same. */
const revoke = ({ id }: SharedReport) =>
  remove(apiUrl(`shares/${id}`)).catch((failure) => {
    if (!hasCode(failure, "NOT_FOUND")) throw failure;
  });

export function SharesScreen() {
  const pages = usePages<SharedReport>(apiUrl("shares"));
  const askToRevoke = (report: SharedReport) =>
    confirm(
      {
        title: report.name ? `Revoke “${report.name}”?` : "Revoke this report?",
        message: `${subjectOf(report)}. The report's address stops working, for everybody who has it.`,
        submit: "Revoke",
      },
      () => revoke(report).then(pages.reload),
    );
  const add = (
    <Button look="primary" icon={Plus} onClick={() => openShareDialog({ onCreated: pages.reload })}>
      Share a report
    </Button>
  );
  return (
    <RecordsPage
      title="Shared reports"
      about="Read-only pages for people with no account. Each one's address is shown only when it is made."
      actions={add}
      pages={pages}
      empty={
        <Empty icon={Share2} title="Nothing is shared">
          Press Share on the Overview or on a link's page to give a client its figures.
        </Empty>
      }
    >
      {(report) => <ReportRow key={report.id} report={report} onRevoke={() => askToRevoke(report)} />}
    </RecordsPage>
  );
}
