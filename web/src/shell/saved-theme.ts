import { recall } from "../state/preferences";

export type Theme = "system" | "light" | "dark";

export const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

export function savedTheme(): Theme {
  const saved = recall("theme");
  return saved === "light" || saved === "dark" ? saved : "system";
}

export function paintTheme(theme: Theme) {
  const painted = theme === "dark" || (theme === "system" && systemIsDark.matches) ? "dark" : "light";
  document.documentElement.dataset.theme = painted;
  return painted;
}
