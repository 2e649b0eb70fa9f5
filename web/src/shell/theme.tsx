import { Monitor, Moon, Sun } from "lucide-preact";
import { remember } from "../state/preferences";
import { createStore } from "../state/store";
import { paintTheme, savedTheme, systemIsDark, type Theme } from "./saved-theme";

const theme = createStore({ chosen: savedTheme(), painted: "" });

const show = (chosen: Theme) => theme.set({ chosen, painted: paintTheme(chosen) });

export function startTheme() {
  const repaint = () => show(theme.get().chosen);
  systemIsDark.addEventListener("change", repaint);
  repaint();
}

export const usePaintedTheme = () => theme.use().painted;

const choices = [
  ["system", "System theme", Monitor],
  ["light", "Light theme", Sun],
  ["dark", "Dark theme", Moon],
] as const;

export function ThemeSwitch() {
  const { chosen } = theme.use();
  const choose = (value: Theme) => {
    remember("theme", value);
    show(value);
  };
  return (
    <fieldset class="segments icons" aria-label="Theme">
      {choices.map(([value, label, Icon]) => (
        <button
          key={value}
          type="button"
          title={label}
          aria-label={label}
          aria-pressed={value === chosen}
          onClick={() => choose(value)}
        >
          <Icon />
        </button>
      ))}
    </fieldset>
  );
}
