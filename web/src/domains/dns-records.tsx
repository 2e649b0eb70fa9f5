import type { HostStatus } from "../api/types";
import { useSession } from "../shell/session";
import { Copyable } from "../ui/copy";

type DnsRecord = [type: "A" | "AAAA" | "CNAME", value: string];

const isName = (host: string) => /^[^:[]+\.[a-z][^.:]*$/i.test(host);

const isPrivate = (address: string) =>
  /^(10|127|192\.168|169\.254|172\.(1[6-9]|2\d|3[01]))\.|^(::1$|f[cd]..:|fe80:)/i.test(address);

/** Where it has only the server's addresses and still fails, other records would not help. */
export function needsRecords({ dns: { state, addresses, server_addresses } }: HostStatus) {
  const isRight = addresses.length > 0 && addresses.every((address) => server_addresses.includes(address));
  return state === "missing" || (state === "elsewhere" && !isRight);
}

function Records({ host, records }: { host: string; records: DnsRecord[] }) {
  return (
    <ul class="dns-records">
      {records.map(([type, value]) => (
        <li key={value}>
          <div class="field">
            <span class="label">Type</span>
            <code>{type}</code>
          </div>
          <div class="field">
            <span class="label">Name</span>
            <Copyable label={`name ${host}`} text={host} />
          </div>
          <div class="field">
            <span class="label">Value</span>
            <Copyable label={`value ${value}`} text={value} />
          </div>
        </li>
      ))}
    </ul>
  );
}

/** What would point a custom domain at the server. */
export function DnsRecords({ host, dns }: HostStatus) {
  const baseHost = useSession().domains.find(({ is_default }) => is_default)?.host ?? "";
  const direct = dns.server_addresses.map((address): DnsRecord => [address.includes(":") ? "AAAA" : "A", address]);
  const mayBeSubdomain = host.split(".").length > 2;
  const alias: DnsRecord[] = isName(baseHost) && mayBeSubdomain ? [["CNAME", baseHost]] : [];
  const [first, second] = [direct, alias].filter((records) => records.length > 0);
  if (!first) return <p>The server did not find its own address. Ask whoever runs it where to point {host}.</p>;
  // The server leaves out private addresses that are not its own.
  const present = dns.addresses.length > 0 ? `what now leads to ${dns.addresses.join(", ")}` : "its present ones";
  const replaced = dns.state === "elsewhere" && `, in place of ${present}`;
  return (
    <>
      <p>
        Make {first.length > 1 ? "these records" : "this record"} where the domain's DNS is kept{replaced}:
      </p>
      <Records host={host} records={first} />
      {second && (
        <>
          <p>Or make this one instead, which follows the server if it moves:</p>
          <Records host={host} records={second} />
        </>
      )}
      <p class="hint">
        {alias.length > 0 && "A CNAME works only for a subdomain that has no other records. "}
        {dns.server_addresses.some(isPrivate) &&
          "Visitors from outside the server's network cannot reach a private address. "}
        A change can take a while to spread.
      </p>
    </>
  );
}
