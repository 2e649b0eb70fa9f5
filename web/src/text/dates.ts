const detected = Intl.DateTimeFormat().resolvedOptions().timeZone;
export const timeZone = detected && detected !== "Etc/Unknown" ? detected : "UTC";

const dayFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });
const momentFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const clockFormat = new Intl.DateTimeFormat(undefined, { timeStyle: "medium" });

export const day = (time: string) => dayFormat.format(new Date(time));
export const moment = (time: string) => momentFormat.format(new Date(time));
export const timeOfDay = (time: Date) => clockFormat.format(time);

const utcDayFormat = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
export const utcDay = (time: string) => utcDayFormat.format(new Date(time));

export function ago(time: string) {
  const minutes = Math.floor((Date.now() - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${Math.floor(minutes / 60)} h ago`;
  return minutes < 7 * 24 * 60 ? `${Math.floor(minutes / (24 * 60))} d ago` : day(time);
}

/** As a `datetime-local` field takes it. */
export const localMoment = (time: Date) =>
  new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

export const localDate = (time: Date) => localMoment(time).slice(0, 10);

const isLocalMidnight = (time: Date) => localMoment(time).endsWith("T00:00");

/** A period of the API's, whose end is not included: as dates if it is whole days, and otherwise with its times. */
export function periodInWords({ from, to }: { from: string; to: string }) {
  const [start, end] = [new Date(from), new Date(to)];
  if (!isLocalMidnight(start) || !isLocalMidnight(end)) return momentFormat.formatRange(start, end);
  return dayFormat.formatRange(start, new Date(end.getTime() - 1));
}
