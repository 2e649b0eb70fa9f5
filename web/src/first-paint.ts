// A blocking script of its own, so that a dark page never starts white.
import { paintTheme, savedTheme } from "./shell/saved-theme";

paintTheme(savedTheme());
