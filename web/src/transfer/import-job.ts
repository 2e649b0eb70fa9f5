import { ApiError, apiUrl, call, hasCode } from "../api/client";
import type { Status } from "../api/types";

export interface ImportSettings {
  on_conflict: string;
  tz: string;
  date_order: string;
  domain: string;
  trust_targets: boolean;
  /** From a domain in the file to one here. */
  domains: Record<string, string>;
  /** From a field to its header. Empty lets the server find them. */
  columns: Record<string, string>;
}

export const usualSettings: ImportSettings = {
  on_conflict: "report",
  tz: "",
  date_order: "",
  domain: "",
  trust_targets: false,
  domains: {},
  columns: {},
};

export interface PreviewRow {
  row: number;
  outcome: "created" | "updated" | "unchanged";
  short_code: string;
  long_url: string;
  title: string | null;
  tags: string[];
  clicks: number | null;
  status: Status;
}

export interface ImportReport {
  format: string;
  created: number;
  updated: number;
  unchanged: number;
  failed: number;
  errors: { row: number; message: string }[];
  notes: string[];
  domains: { from: string | null; to: string; rows: number }[];
  headers: string[];
  columns: Record<string, string>;
  preview: PreviewRow[];
}

interface Job extends ImportReport {
  state: "running" | "done" | "failed";
  progress: number;
  error: string;
  message: string;
}

// The import goes on whether or not a question about it gets through. Behind a load balancer, only one node knows it.
const passingFailures = ["NETWORK", "UNAVAILABLE", "NOT_FOUND"];
const mostMissedPolls = 40;

async function follow(id: string, onProgress: (done: number) => void): Promise<ImportReport> {
  const url = apiUrl(`imports/${encodeURIComponent(id)}`);
  let missed = 0;
  for (let wait = 100; ; wait = Math.min(wait * 2, 1000)) {
    await new Promise((resume) => setTimeout(resume, wait));
    const job = await call<Job>(url).catch((failure) => {
      if (!passingFailures.some((code) => hasCode(failure, code)) || ++missed > mostMissedPolls) throw failure;
    });
    if (!job) continue;
    missed = 0;
    if (job.state === "failed") throw new ApiError(job.error, job.message, { ...job });
    if (job.state === "done") return job;
    onProgress(job.progress);
  }
}

export async function runImport(
  file: File,
  settings: ImportSettings,
  dryRun: boolean,
  onProgress: (done: number) => void,
) {
  const { domains, columns, ...plain } = settings;
  const url = apiUrl("import", {
    ...plain,
    dry_run: dryRun,
    map_domain: Object.entries(domains)
      .map((pair) => pair.join("="))
      .join(","),
    columns: Object.keys(columns).length > 0 && JSON.stringify(columns),
  });
  const headers = { Prefer: "respond-async", "Content-Type": "application/octet-stream" };
  const { id } = await call<{ id: string }>(url, { method: "POST", body: file, headers });
  return follow(id, onProgress);
}
