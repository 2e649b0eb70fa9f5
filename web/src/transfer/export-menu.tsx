import { Download, FileJson, FileSpreadsheet } from "lucide-preact";
import { apiUrl, type Query } from "../api/client";
import { download } from "../ui/download";
import { Menu } from "../ui/menu";

export const exportFormats = (filters: Query) => [
  { label: "CSV", icon: FileSpreadsheet, run: () => download(apiUrl("export", { ...filters, format: "csv" })) },
  { label: "JSON Lines", icon: FileJson, run: () => download(apiUrl("export", { ...filters, format: "jsonl" })) },
];

export function ExportMenu({ filters }: { filters: Query }) {
  return <Menu label="Export" icon={Download} items={exportFormats(filters)} />;
}
