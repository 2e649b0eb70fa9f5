import { CalendarClock, Gauge, Lock, type LucideIcon, Signpost, Split } from "lucide-preact";
import type { Link } from "../api/types";
import { moment } from "../text/dates";
import { count, plural } from "../text/numbers";

/** The options that a link uses, in words. */
export function featuresOf(link: Link) {
  const features: [LucideIcon, string | false | null][] = [
    [CalendarClock, link.status === "scheduled" && link.starts_at && `Starts ${moment(link.starts_at)}`],
    [
      CalendarClock,
      link.expires_at && `${link.status === "expired" ? "Expired" : "Expires"} ${moment(link.expires_at)}`,
    ],
    [Gauge, link.max_clicks !== null && `${count(link.clicks_left ?? 0)} of ${plural(link.max_clicks, "click")} left`],
    [Lock, link.has_password && "Password"],
    [Signpost, link.rules.length > 0 && plural(link.rules.length, "rule")],
    [Split, link.split.length > 0 && `Split into ${plural(link.split.length, "variant")}`],
  ];
  return features.flatMap(([icon, text]) => (text ? [{ icon, text }] : []));
}
