import { ApiError, apiUrl, call } from "../api/client";
import { followJob } from "../api/follow-job";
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

export async function runImport(
  file: File,
  settings: ImportSettings,
  dryRun: boolean,
  onProgress: (done: number) => void,
): Promise<ImportReport> {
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
  const job = await followJob<Answer<"getImport">>(apiUrl(`imports/${encodeURIComponent(id)}`), ({ progress }) =>
    onProgress(progress),
  );
  if (job.state === "failed") throw new ImportError(job);
  return job;
}
