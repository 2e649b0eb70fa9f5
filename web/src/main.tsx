import { render } from "preact";
import { App } from "./shell/app";
import { startRouter } from "./shell/router";
import { startTheme } from "./shell/theme";

startRouter();
startTheme();
render(<App />, document.getElementById("app") as HTMLElement);
