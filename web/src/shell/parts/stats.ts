export { LinkScreen } from "../../link/link-screen";
export { OverviewScreen } from "../../stats/overview-screen";
