import { localDate, localMoment } from "../text/dates";

/** In characters, each of up to 4 of the 255 bytes that a file's name can have. */
const longestSubject = 40;

/** Only letters and digits, with single marks between them, which every file system takes. */
function safely(text: string) {
  const plain = text.replace(/[^\p{L}\p{M}\p{N}._]+/gu, "-").replace(/[.-]{2,}/g, "-");
  return [...plain]
    .slice(0, longestSubject)
    .join("")
    .replace(/^[.-]|[.-]$/g, "");
}

type Span = { from: string; to: string };

/** In the viewer's time zone: by its first and last day if it starts at midnight, and otherwise with its times. */
function periodName({ from, to }: Span) {
  const [start, end] = [new Date(from), new Date(to)];
  const ends = localMoment(start).endsWith("T00:00")
    ? [start, new Date(end.getTime() - 1)].map(localDate)
    : [start, end].map((time) => localMoment(time).replace(":", ""));
  return [...new Set(ends)].join("-to-");
}

/** Such as "spring-cities-2026-03-01-to-2026-03-31.csv". */
export const csvName = (subject: string, contents: string, period: Span) =>
  `${[safely(subject), contents.replaceAll("_", "-"), periodName(period)].filter(Boolean).join("-")}.csv`;
