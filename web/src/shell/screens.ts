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
  Share2,
  Stethoscope,
  Tags,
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

// A few large parts load faster than one for each screen, whose shared code would be cut into dozens of files.
const stats = () => import("./parts/stats");
const management = () => import("./parts/management");
const reference = () => import("../reference/reference-screen");

const from = <Name extends string>(part: () => Promise<Record<NoInfer<Name>, ComponentType>>, name: Name) =>
  lazy(async () => (await part())[name]);

const screen = (path: string, label: string, icon: LucideIcon, needs: Right, view: ComponentType): Screen => ({
  path,
  label,
  icon,
  needs,
  view,
});

/** The sidebar's groups, in order. */
export const groups: Record<string, Screen[]> = {
  "": [
    screen("", "Links", Link2, "read", LinksScreen),
    screen("tags", "Tags", Tags, "read", from(management, "TagsScreen")),
    screen("overview", "Overview", ChartSpline, "read", from(stats, "OverviewScreen")),
    screen("reports", "Shared reports", Share2, "edit", from(stats, "SharesScreen")),
    screen("import", "Import and export", ArrowDownUp, "read", from(management, "TransferScreen")),
    screen("reference", "API reference", BookOpen, "known", from(reference, "ReferenceScreen")),
  ],
  Settings: [
    screen("settings/domains", "Domains", Globe, "manage", from(management, "DomainsScreen")),
    screen("settings/members", "Members", Users, "manage", from(management, "MembersScreen")),
    screen("settings/keys", "API keys", KeyRound, "manage", from(management, "KeysScreen")),
    screen("settings/webhooks", "Webhooks", Webhook, "manage", from(management, "WebhooksScreen")),
    screen("settings/audit", "Audit log", ScrollText, "manage", from(management, "AuditScreen")),
  ],
  Admin: [
    screen("admin/moderation", "Moderation", Flag, "administer", from(management, "ModerationScreen")),
    screen("admin/lists", "Block lists", Ban, "administer", from(management, "ListsScreen")),
    screen("admin/workspaces", "Workspaces", Boxes, "administer", from(management, "WorkspacesScreen")),
    screen("admin/users", "Users", Contact, "administer", from(management, "UsersScreen")),
    screen("admin/doctor", "Doctor", Stethoscope, "administer", from(management, "DoctorScreen")),
  ],
};

const account = screen("account", "Account", UserRound, "known", from(management, "AccountScreen"));
const oneLink = screen("", "Link", Link2, "read", from(stats, "LinkScreen"));

export const screenAt = (path: string) =>
  path.startsWith("links/") ? oneLink : [...Object.values(groups).flat(), account].find((each) => each.path === path);
