import { moment } from "../text/dates";
import type { Draft } from "./draft";

/** A date field takes "27" as the year 27. */
function refuseShortYear(time: string) {
  const year = new Date(time).getFullYear();
  if (year < 1000) throw new Error(`The year ${year} is in the past. Write the year with all four digits.`);
}

/** The API takes such an expiry in an edit, as that is how a program ends a link. From a person it is a slip. */
export function refusePastExpiry(time: string) {
  refuseShortYear(time);
  if (Date.parse(time) > Date.now()) return;
  throw new Error(`The expiry, ${moment(time)}, is in the past. Choose a later one. To stop a link now, disable it.`);
}

const startsAndRuleTimes = ({ startsAt, rules }: Draft) => [
  startsAt,
  ...rules.flatMap(({ conditions }) => [conditions.from, conditions.until]),
];

/** Looks only at the times that were typed, so that an expired link's title can still be edited. */
export function refuseWrongTimes(before: Draft, after: Draft) {
  if (after.expiresAt && after.expiresAt !== before.expiresAt) refusePastExpiry(after.expiresAt);
  const old = startsAndRuleTimes(before);
  for (const time of startsAndRuleTimes(after)) {
    if (time && !old.includes(time)) refuseShortYear(time);
  }
}
