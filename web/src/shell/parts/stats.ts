export { LinkScreen } from "../../link/link-screen";
export { ReportPage } from "../../share/report-page";
export { SharesScreen } from "../../share/shares-screen";
export { OverviewScreen } from "../../stats/overview-screen";
