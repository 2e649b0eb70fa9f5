import { FileText, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ImportReport } from "../api/types";
import { useLoad } from "../api/use-load";
import { href } from "../shell/router";
import { useAction } from "../state/use-action";
import { useWindowEvent } from "../state/use-window-event";
import { plural } from "../text/numbers";
import { Badge } from "../ui/badge";
import { Button, IconButton } from "../ui/button";
import { Problem } from "../ui/states";
import { ImportError, runImport, usualSettings } from "./import-job";
import { ColumnMap, ImportOptions } from "./import-options";
import { Preview, RowErrors, Totals } from "./import-report";

const sizeOf = ({ size }: File) => (size < 1e6 ? `${Math.ceil(size / 1e3)} kB` : `${(size / 1e6).toFixed(1)} MB`);

const headersIn = (error: Error | undefined) => (error instanceof ImportError ? error.headers : []);

/** Links keep their own dates, so those from another service are found at the list's old end. */
function listShowing({ preview }: ImportReport) {
  const dayAgo = Date.now() - 24 * 60 * 60 * 1000;
  const areOld = preview.length > 0 && preview.every((link) => Date.parse(link.created_at) < dayAgo);
  return href("", areOld ? { sort: "oldest" } : {});
}

/** Each change of a setting is tried in a dry run, so that the preview is always what the import would do. */
export function ImportFlow({ file, onClose }: { file: File; onClose(): void }) {
  const [settings, setSettings] = useState(usualSettings);
  const [progress, setProgress] = useState<number>();
  const [result, setResult] = useState<ImportReport>();
  const send = (dryRun: boolean) => {
    setProgress(undefined);
    return runImport(file, settings, dryRun, setProgress);
  };
  const trial = useLoad(JSON.stringify(settings), () => send(true));
  const real = useAction(() => send(false).then(setResult));
  // Leaving would cut the upload short.
  useWindowEvent("beforeunload", (event) => real.busy && progress === undefined && event.preventDefault());

  const busy = trial.stale || real.busy;
  const report = result ?? trial.data;
  const changes = report ? report.created + report.updated : 0;
  const headers = report?.headers ?? headersIn(trial.error);
  const editor = { settings, change: (changed: object) => setSettings({ ...settings, ...changed }) };
  return (
    <>
      <section class="card" aria-label="The file">
        <div class="row">
          <span class="empty-icon">
            <FileText />
          </span>
          <div class="row-text">
            <div class="row-title">
              {file.name}
              {report && <Badge>{report.format}</Badge>}
              {result && <Badge tone="good">Imported</Badge>}
            </div>
            <p class="soft" role="status">
              {sizeOf(file)} ·{" "}
              {real.busy ? "Importing…" : trial.stale ? "Reading…" : result ? "Done" : "Nothing is changed yet"}
            </p>
          </div>
          <div class="actions">
            {result && (
              <a class="button primary" href={listShowing(result)}>
                See your links
              </a>
            )}
            {!result && trial.error && <Button onClick={trial.reload}>Try again</Button>}
            {!result && report && (
              <Button
                look="accent"
                busy={real.busy}
                disabled={trial.stale || changes + report.unchanged === 0}
                onClick={real.run}
              >
                {changes > 0 ? `Import ${plural(changes, "link")}` : "Import"}
              </Button>
            )}
            <IconButton icon={X} label="Choose another file" disabled={real.busy} onClick={onClose} />
          </div>
          <div class="row-more stack">
            {/* A progress bar with no value is one whose length is not known yet. */}
            {busy &&
              (progress ? (
                <progress key="known" aria-label="Progress" value={progress} />
              ) : (
                <progress aria-label="Progress" />
              ))}
            <Problem error={real.error ?? trial.error} />
          </div>
        </div>
        {report && <Totals report={report} done={result !== undefined} />}
      </section>
      {report && <RowErrors report={report} />}
      {!result && report && <Preview report={report} />}
      {!result && (report || trial.error) && (
        <fieldset class="stack" disabled={busy} aria-label="How the file is read">
          {headers.length > 0 && <ColumnMap {...editor} headers={headers} found={report?.columns ?? {}} />}
          <ImportOptions {...editor} found={report?.domains ?? []} />
        </fieldset>
      )}
    </>
  );
}
