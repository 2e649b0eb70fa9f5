import { ApiError, apiUrl, call, type FailureCode, hasCode } from "../api/client";
import type { Answer, ErrorAnswer, ImportReport } from "../api/types";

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

/** An import that the server gave up. It has the file's headers, so that the user can choose other columns. */
export class ImportError extends ApiError {
  readonly headers: string[];

  constructor({ error, message, headers }: ErrorAnswer & ImportReport) {
    super(error, message);
    this.headers = headers;
  }
}

// The import goes on whether or not a question about it gets through. Behind a load balancer, only one node knows it.
const passingFailures: FailureCode[] = ["NETWORK", "UNAVAILABLE", "NOT_FOUND"];
const mostMissedPolls = 40;

async function follow(id: string, onProgress: (done: number) => void): Promise<ImportReport> {
  const url = apiUrl(`imports/${encodeURIComponent(id)}`);
  let missed = 0;
  for (let wait = 100; ; wait = Math.min(wait * 2, 1000)) {
    await new Promise((resume) => setTimeout(resume, wait));
    const job = await call<Answer<"getImport">>(url).catch((failure) => {
      if (!passingFailures.some((code) => hasCode(failure, code)) || ++missed > mostMissedPolls) throw failure;
    });
    if (!job) continue;
    missed = 0;
    if (job.state === "failed") throw new ImportError(job);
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
  const { id } = await call<Answer<"importLinks", 202>>(url, { method: "POST", body: file, headers });
  return follow(id, onProgress);
}
