import { useEffect, useState } from "preact/hooks";
import { asError, call, domainUrl, post } from "../api/client";
import type { Domain, DomainStatus, HostStatus } from "../api/types";
import { useAction } from "../state/use-action";
import { queueFirstLook, queueRefresh } from "./turns";

interface Known {
  /** The last answer, which stays when a later call fails. */
  last?: { status: DomainStatus; time: Date };
  /** Why the latest call that the app made by itself failed. */
  failure?: Error;
  /** How many calls in a row have brought no new state. */
  quietRounds: number;
}

const hostsOf = (status: DomainStatus): HostStatus[] => (status.www ? [status, status.www] : [status]);

const statesOf = (status: DomainStatus) =>
  hostsOf(status)
    .flatMap(({ dns, certificate }) => [dns.state, certificate.state])
    .join();

function isAwaited({ dns, certificate }: HostStatus) {
  // With addresses, `unknown` means that the server cannot reach itself, which waiting does not change.
  const awaitsDns = dns.state === "unknown" ? dns.addresses.length === 0 : dns.state !== "here";
  return awaitsDns || certificate.state === "waiting" || certificate.next_try_at !== null;
}

/** In milliseconds, or null if nothing is expected to change. An order takes seconds, and DNS minutes or hours. */
function pauseAfter(status: DomainStatus, quietRounds: number) {
  const hosts = hostsOf(status);
  const isOrdering = hosts.some(({ certificate }) => certificate.state === "pending");
  if (!isOrdering && !hosts.some(isAwaited)) return null;
  return Math.min((isOrdering ? 2000 : 10_000) * 1.5 ** quietRounds, 60_000);
}

/** A domain's state, which is asked for again while it is expected to change. */
export function useStatus(domain: Domain) {
  const [known, setKnown] = useState<Known>({ quietRounds: 0 });
  const { last, failure, quietRounds } = known;
  // The answer that the latest check gave or, until then, began with. What is said of a check ends with a newer one.
  const [checked, setChecked] = useState<Known["last"]>();
  const check = useAction(async () => {
    setChecked(last);
    const status = await post<"checkDomain">(domainUrl(domain, "/check"));
    const fresh = { last: { status, time: new Date() }, quietRounds: 0 };
    setKnown(fresh);
    setChecked(fresh.last);
  });

  // A check ends the call that is under way, whose older answer could otherwise come after its own.
  useEffect(() => {
    if (check.busy) return;
    const abort = new AbortController();
    const { signal } = abort;
    const look = async () => {
      const next = await call<DomainStatus>(domainUrl(domain, "/status"), { signal }).then(
        (status): Known => {
          const isSame = last && statesOf(last.status) === statesOf(status);
          return { last: { status, time: new Date() }, quietRounds: isSame ? quietRounds + 1 : 0 };
        },
        (reason): Known => ({ last, failure: asError(reason), quietRounds: quietRounds + 1 }),
      );
      if (!signal.aborted) setKnown(next);
    };
    if (!last && !failure) queueFirstLook(look, signal);
    const pause = last ? pauseAfter(last.status, quietRounds) : null;
    const timer = pause === null ? undefined : setTimeout(() => queueRefresh(look, signal), pause);
    return () => {
      clearTimeout(timer);
      abort.abort();
    };
  }, [known, check.busy]);

  const isCheckNews = checked === last && !check.busy;
  return {
    last,
    failure,
    check: { ...check, error: isCheckNews ? check.error : undefined, isDone: isCheckNews && !check.error },
  };
}
