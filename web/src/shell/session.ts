import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { apiUrl, call, callInWorkspace } from "../api/client";
import type { Caller, Domain, Site, User, Workspace } from "../api/types";
import { fetchAll } from "../api/use-pages";
import { recall, remember } from "../state/preferences";
import { changeQuery } from "./router";

export type Right = "known" | "read" | "edit" | "manage" | "administer";

export interface Session {
  site: Site;
  me: Caller & { user: User };
  workspaces: Workspace[];
  /** Those that can have links. */
  domains: Domain[];
  can: Record<Right, boolean>;
  reload(): void;
}

export const SessionContext = createContext<Session | null>(null);

export const useSession = () => useContext(SessionContext) as Session;

function rightsOf({ is_admin, role }: Caller): Record<Right, boolean> {
  const manage = is_admin || role === "owner";
  const edit = manage || role === "editor";
  return { known: true, read: edit || role === "viewer", edit, manage, administer: is_admin };
}

/** Where there is a choice, the address names the workspace, so that it can be shared and each tab keeps its own. */
function openWorkspace(workspaces: Workspace[]) {
  const names = workspaces.map(({ name }) => name);
  const wishes = [new URLSearchParams(location.search).get("workspace"), recall("workspace"), "default"];
  const chosen = wishes.find((name) => name && names.includes(name)) ?? names[names.length - 1] ?? null;
  if (chosen) remember("workspace", chosen);
  callInWorkspace(chosen);
  changeQuery({ workspace: names.length > 1 ? chosen : null });
}

export async function loadSession() {
  const workspaces = await fetchAll<Workspace>(apiUrl("workspaces", { workspace: null, limit: 1000 }));
  openWorkspace(workspaces);
  const me = await call<Caller>(apiUrl("me"));
  if (!me.user) throw new Error("The app needs a user's session, but its calls arrive with an API key.");
  const can = rightsOf(me);
  const domains = can.read ? await fetchAll<Domain>(apiUrl("domains", { limit: 1000 })) : [];
  return {
    me: { ...me, user: me.user },
    can,
    workspaces,
    domains: domains.filter(({ verified }) => verified).sort((a, b) => Number(b.is_default) - Number(a.is_default)),
  };
}
