import type { MemberRole } from "../api/types";
import type { Choices } from "../ui/fields";

export const memberRoles: Choices<MemberRole> = [
  ["editor", "Editor"],
  ["viewer", "Viewer"],
  ["owner", "Owner"],
];

export const rolesExplained =
  "Viewers read links and stats. Editors also make and change links. Owners also manage the settings.";
