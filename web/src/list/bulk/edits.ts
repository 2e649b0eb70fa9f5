// What can be done to many links at once, each with its words. None sends a link's old values back, so none can
// undo what somebody else changed after the list was loaded.

import type { Body, Status } from "../../api/types";

export interface Change {
  request: Pick<Body<"editLinks">, "changes" | "replace_host" | "action">;
  /** It is only for links in these states. Without them, it is for all but the deleted. */
  statuses?: Status[];
}

export interface Edit extends Change {
  /** As in "Delete 3 links". */
  verb: string;
  /** As in "Deleted 3 links." */
  done: string;
  /** What to know before going ahead. */
  warning?: string;
}

export const isFor = ({ statuses }: Change, status: Status) =>
  statuses ? statuses.includes(status) : status !== "deleted";

// These two name their states, since an admin's change of status would also lift a ban or a quarantine.
export const enabling: Edit = {
  request: { changes: { status: "active" } },
  verb: "Enable",
  done: "Enabled",
  statuses: ["disabled"],
};

export const disabling: Edit = {
  request: { changes: { status: "disabled" } },
  verb: "Disable",
  done: "Disabled",
  statuses: ["active", "scheduled", "expired", "exhausted"],
};

export const deleting: Edit = {
  request: { action: "delete" },
  verb: "Delete",
  done: "Deleted",
  warning: "Their visitors are told that they are gone. To restore them, choose the status Deleted in the list.",
};

export const restoring: Edit = {
  request: { action: "restore" },
  verb: "Restore",
  done: "Restored",
  statuses: ["deleted"],
};

const changing = (request: Edit["request"], what: string): Edit => ({
  request,
  verb: "Change",
  done: `Changed the ${what} of`,
});

export const addingTags = (add_tags: string[]) => changing({ changes: { add_tags } }, "tags");
export const removingTags = (remove_tags: string[]) => changing({ changes: { remove_tags } }, "tags");
export const settingExpiry = (expires_at: string | null) => changing({ changes: { expires_at } }, "expiry");
export const replacingHost = (from: string, to: string) => changing({ replace_host: { from, to } }, "destinations");
