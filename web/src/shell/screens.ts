import {
  ArrowDownUp,
  Ban,
  BookOpen,
  Boxes,
  ChartSpline,
  Contact,
  Flag,
  Globe,
  KeyRound,
  Link2,
  type LucideIcon,
  ScrollText,
  UserRound,
  Users,
  Webhook,
} from "lucide-preact";
import type { ComponentType } from "preact";
import { LinksScreen } from "../list/links-screen";
import { lazy } from "../ui/lazy";
import type { Right } from "./session";

export interface Screen {
  path: string;
  label: string;
  icon: LucideIcon;
  needs: Right;
  view: ComponentType;
}

type Module = Promise<{ default: ComponentType }>;

const screen = (path: string, label: string, icon: LucideIcon, needs: Right, load: () => Module): Screen => ({
  path,
  label,
  icon,
  needs,
  view: lazy(() => load().then((module) => module.default)),
});

/** The sidebar's groups, in order. */
export const groups: Record<string, Screen[]> = {
  "": [
    { path: "", label: "Links", icon: Link2, needs: "read", view: LinksScreen },
    screen("overview", "Overview", ChartSpline, "read", () => import("../stats/overview-screen")),
    screen("import", "Import and export", ArrowDownUp, "read", () => import("../transfer/transfer-screen")),
    screen("reference", "API reference", BookOpen, "known", () => import("../reference/reference-screen")),
  ],
  Settings: [
    screen("settings/domains", "Domains", Globe, "manage", () => import("../settings/domains-screen")),
    screen("settings/members", "Members", Users, "manage", () => import("../settings/members-screen")),
    screen("settings/keys", "API keys", KeyRound, "manage", () => import("../settings/keys-screen")),
    screen("settings/webhooks", "Webhooks", Webhook, "manage", () => import("../settings/webhooks-screen")),
    screen("settings/audit", "Audit log", ScrollText, "manage", () => import("../settings/audit-screen")),
  ],
  Admin: [
    screen("admin/moderation", "Moderation", Flag, "administer", () => import("../admin/moderation-screen")),
    screen("admin/lists", "Block lists", Ban, "administer", () => import("../admin/lists-screen")),
    screen("admin/workspaces", "Workspaces", Boxes, "administer", () => import("../admin/workspaces-screen")),
    screen("admin/users", "Users", Contact, "administer", () => import("../admin/users-screen")),
  ],
};

const account = screen("account", "Account", UserRound, "known", () => import("../settings/account-screen"));
const oneLink = screen("", "Link", Link2, "read", () => import("../link/link-screen"));

export const screenAt = (path: string) =>
  path.startsWith("links/") ? oneLink : [...Object.values(groups).flat(), account].find((each) => each.path === path);
