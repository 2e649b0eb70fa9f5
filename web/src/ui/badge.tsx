import type { ComponentChildren } from "preact";
import type { Status } from "../api/types";
import { capitalised } from "../text/names";

type Tone = "good" | "warn" | "bad" | "info";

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

export const statusName = (status: Status) => (status === "exhausted" ? "Used up" : capitalised(status));

export function StatusBadge({ status }: { status: Status }) {
  return <Badge tone={tones[status]}>{statusName(status)}</Badge>;
}
