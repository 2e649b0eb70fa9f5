import type { ComponentChildren } from "preact";
import type { Status } from "../api/types";

export type Tone = "good" | "warn" | "bad" | "info";

export function Badge({ tone, children }: { tone?: Tone; children: ComponentChildren }) {
  return <span class={`badge ${tone ?? ""}`}>{children}</span>;
}

const tones: Partial<Record<Status, Tone>> = {
  active: "good",
  scheduled: "info",
  expired: "warn",
  exhausted: "warn",
  quarantined: "bad",
  banned: "bad",
};

export const statusNames: Record<Status, string> = {
  active: "Active",
  scheduled: "Scheduled",
  disabled: "Disabled",
  expired: "Expired",
  exhausted: "Used up",
  quarantined: "Quarantined",
  banned: "Banned",
  deleted: "Deleted",
};

export function StatusBadge({ status }: { status: Status }) {
  return <Badge tone={tones[status]}>{statusNames[status]}</Badge>;
}
