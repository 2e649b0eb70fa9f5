import { RotateCw } from "lucide-preact";
import type { ComponentChildren } from "preact";
import type { CertificateStatus, DnsStatus, Domain, HostStatus } from "../api/types";
import { moment, timeOfDay } from "../text/dates";
import { Badge, type Tone } from "../ui/badge";
import { Button } from "../ui/button";
import { Problem } from "../ui/states";
import { DnsRecords, needsRecords } from "./dns-records";
import { useStatus } from "./use-status";

type Mark = [words: string, tone?: Tone];

const dnsMarks: Record<DnsStatus["state"], Mark> = {
  here: ["Points here", "good"],
  elsewhere: ["Does not lead here", "warn"],
  missing: ["No records", "warn"],
  unknown: ["Not known"],
};

const certificateMarks: Record<CertificateStatus["state"], Mark> = {
  valid: ["Valid", "good"],
  pending: ["On its way", "info"],
  waiting: ["Waiting", "warn"],
  failed: ["Failed", "bad"],
  expired: ["Expired", "bad"],
  missing: ["None", "bad"],
  external: ["Left to the proxy"],
  off: ["No HTTPS"],
};

// The server's messages stand alone on a command line. Here, these parts of them are shown in a better form.
const recordsInWords = / Give it an A+ record for .*/;
const expiryInWords = /^Its certificate (is valid until|expired on) [\d-]+\. ?/;

interface FactProps {
  name: string;
  mark: Mark;
  message: string;
  children?: ComponentChildren;
}

function Fact({ name, mark: [words, tone], message, children }: FactProps) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>
        <p>
          <Badge tone={tone}>{words}</Badge> {message}
        </p>
        {children}
      </dd>
    </div>
  );
}

function datesOf({ state, expires_at, renews_at, next_try_at }: CertificateStatus) {
  const hasExpired = state === "expired" || (state !== "valid" && Date.parse(expires_at ?? "") < Date.now());
  const dates = [
    expires_at && `${hasExpired ? "Expired" : "Expires"} ${moment(expires_at)}`,
    next_try_at ? `Next try ${moment(next_try_at)}` : renews_at && `Renewal due ${moment(renews_at)}`,
  ];
  return dates.filter(Boolean).join(" · ");
}

function Certificate({ certificate }: { certificate: CertificateStatus }) {
  const { state, error, message } = certificate;
  const mark: Mark = state === "valid" && error ? ["Valid, but not renewed", "warn"] : certificateMarks[state];
  const dates = datesOf(certificate);
  return (
    <Fact name="Certificate" mark={mark} message={message.replace(expiryInWords, "")}>
      {dates && <p class="hint">{dates}</p>}
      {error && (
        <div class="field">
          <span class="label">Why the last try failed</span>
          <code class="block">{error}</code>
        </div>
      )}
    </Fact>
  );
}

function Host({ status, isDefault }: { status: HostStatus; isDefault: boolean }) {
  const { dns, certificate } = status;
  // The server knows its addresses only as the default domain's, so it has none to offer for that domain itself.
  const showsRecords = !isDefault && needsRecords(status);
  return (
    <dl class="host-facts">
      <Fact
        name="DNS"
        mark={dnsMarks[dns.state]}
        message={showsRecords ? dns.message.replace(recordsInWords, "") : dns.message}
      >
        {showsRecords && <DnsRecords {...status} />}
      </Fact>
      <Certificate certificate={certificate} />
    </dl>
  );
}

/** Whether a domain that is served points here and has a certificate, and what to do if not. */
export function StatusPanel({ domain }: { domain: Domain }) {
  const { last, failure, check } = useStatus(domain);
  const www = last?.status.www;
  const asOf = last && `As of ${timeOfDay(last.time)}`;
  return (
    // biome-ignore lint/a11y/useSemanticElements: it holds no fields, and a landmark for each domain would be too many
    <div class="inset domain-status" role="group" aria-label={`State of ${domain.host}`} aria-busy={!last && !failure}>
      {last && <Host status={last.status} isDefault={domain.is_default} />}
      {www && (
        <div class="www">
          <strong>{www.host}</strong>
          <Host status={www} isDefault={false} />
        </div>
      )}
      <Problem error={check.error} />
      <div class="status-foot">
        <p class="hint">
          {asOf}
          {!last && !failure && "Looking at its DNS and certificate…"}
          {failure && `${last ? ". A newer state" : "Its state"} did not load. ${failure.message}`}
        </p>
        <Button icon={RotateCw} busy={check.busy} aria-label={`Check again: ${domain.host}`} onClick={check.run}>
          Check again
        </Button>
      </div>
      <span class="unseen" role="status">
        {check.isDone && last && spoken(last.status)}
      </span>
    </div>
  );
}

const spoken = ({ dns, certificate }: HostStatus) =>
  `Checked. DNS: ${dnsMarks[dns.state][0]}. Certificate: ${certificateMarks[certificate.state][0]}.`;
