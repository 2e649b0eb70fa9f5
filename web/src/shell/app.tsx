import { useRef } from "preact/hooks";
import { ownUrl, secondFactorMissingEvent, signedOutEvent } from "../api/client";
import type { Site } from "../api/types";
import { useGet, useLoad } from "../api/use-load";
import { AcceptInvitation } from "../entry/accept-invitation";
import { Entry, type EntryProps } from "../entry/entry";
import { ForgotPassword } from "../entry/forgot-password";
import { noteProviderSession } from "../entry/provider";
import { ResetPassword } from "../entry/reset-password";
import { SecondFactorDue } from "../entry/second-factor-due";
import { Splash, Starting } from "../entry/starting";
import { VerifyEmail } from "../entry/verify-email";
import { useWindowEvent } from "../state/use-window-event";
import { DialogHost } from "../ui/dialog";
import { lazy } from "../ui/lazy";
import { Toasts } from "../ui/toast";
import { usePlace } from "./router";
import { loadSession, SessionContext } from "./session";
import { Shell } from "./shell";

function SignedIn({ site }: { site: Site }) {
  const session = useLoad("session", loadSession);
  useLoad(site.oidc && "provider's session", noteProviderSession);
  useWindowEvent(secondFactorMissingEvent, session.refresh);
  if (!session.data) return <Starting load={session} />;
  return (
    <SessionContext.Provider value={{ ...session.data, site, reload: session.reload }}>
      <Shell />
      <DialogHost />
    </SessionContext.Provider>
  );
}

/** The screens that a mailed link opens come first, since they are for visitors with or without a session. */
function Screen(entry: EntryProps) {
  const { site } = entry;
  const { path, token } = usePlace();
  const hadSession = useRef(false);
  hadSession.current ||= site.signed_in;
  if (path === "forgot") return <ForgotPassword site={site} />;
  if (path === "reset") return <ResetPassword key={token} token={token} />;
  if (site.second_factor_due) return <SecondFactorDue {...entry} />;
  if (path === "verify") return <VerifyEmail key={token} token={token} {...entry} />;
  if (path === "invitation") return <AcceptInvitation key={token} token={token} {...entry} />;
  return site.signed_in ? <SignedIn site={site} /> : <Entry {...entry} hadSession={hadSession.current} />;
}

function SiteScreens() {
  const load = useGet<Site>(ownUrl("site"));
  useWindowEvent(signedOutEvent, load.reload);
  if (!load.data) return <Starting load={load} />;
  return (
    <>
      <Screen site={load.data} onSignedIn={load.reload} />
      <Toasts />
    </>
  );
}

const ReportPage = lazy(async () => (await import("./parts/stats")).ReportPage, <Splash />);

/** A shared report is the same for everybody, so nothing is asked about the server or the session. */
export function App() {
  const shared = /^shared(?:\/(.*))?$/.exec(usePlace().path);
  return shared ? <ReportPage key={shared[1]} token={shared[1] ?? ""} /> : <SiteScreens />;
}
