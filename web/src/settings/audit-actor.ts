import type { AuditEntry } from "../api/types";

const namelessActors: Record<AuditEntry["actor"]["kind"], string> = {
  admin_key: "The admin key",
  anonymous: "An anonymous visitor",
  server: "The server",
  provider: "Single sign-on",
  removed: "An erased user or key",
  key: "An erased key",
  user: "A user",
};

export function actorOf({ actor: { kind, name } }: AuditEntry) {
  if (!name) return namelessActors[kind];
  return kind === "key" ? `The key “${name}”` : name;
}
