const whole = new Intl.NumberFormat();
const compact = new Intl.NumberFormat(undefined, { notation: "compact", maximumFractionDigits: 1 });
const percent = new Intl.NumberFormat(undefined, { style: "percent" });

export const count = (value: number) => whole.format(value);

export const shortCount = (value: number) => (value < 10_000 ? whole : compact).format(value);

export function share(part: number, total: number) {
  const ratio = total > 0 ? part / total : 0;
  return ratio > 0 && ratio < 0.005 ? `<${percent.format(0.01)}` : percent.format(ratio);
}

export const plural = (value: number, noun: string) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** Such as "+12%". `before` must be above 0. A small change keeps a decimal, so that it does not read as none. */
export function change(now: number, before: number) {
  const ratio = now / before - 1;
  const digits = Math.abs(ratio) < 0.01 ? { maximumSignificantDigits: 1 } : {};
  return ratio.toLocaleString(undefined, { style: "percent", signDisplay: "exceptZero", ...digits });
}
