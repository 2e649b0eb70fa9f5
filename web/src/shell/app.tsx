import { apiUrl, signedOutEvent } from "../api/client";
import type { Site } from "../api/types";
import { type Load, useGet, useLoad } from "../api/use-load";
import { Entry } from "../entry/entry";
import { Gate } from "../entry/gate";
import { useWindowEvent } from "../state/use-window-event";
import { DialogHost } from "../ui/dialog";
import { Failure } from "../ui/states";
import { Toasts } from "../ui/toast";
import { loadSession, SessionContext } from "./session";
import { Shell } from "./shell";

function Splash() {
  return (
    <main class="splash" aria-busy="true">
      <span class="bird" role="img" aria-label="Loading" />
    </main>
  );
}

function Starting({ load }: { load: Load<unknown> }) {
  if (!load.error) return <Splash />;
  return (
    <Gate title="Linnet cannot start">
      <Failure error={load.error} retry={load.reload} />
    </Gate>
  );
}

function SignedIn({ site }: { site: Site }) {
  const session = useLoad("session", loadSession);
  if (!session.data) return <Starting load={session} />;
  return (
    <SessionContext.Provider value={{ ...session.data, site, reload: session.reload }}>
      <Shell />
      <DialogHost />
    </SessionContext.Provider>
  );
}

export function App() {
  const load = useGet<Site>(apiUrl("site", { workspace: null }));
  useWindowEvent(signedOutEvent, load.reload);
  const site = load.data;
  if (!site) return <Starting load={load} />;
  return (
    <>
      {site.signed_in ? <SignedIn site={site} /> : <Entry site={site} onSignedIn={load.reload} />}
      <Toasts />
    </>
  );
}
