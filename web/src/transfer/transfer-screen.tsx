import { useState } from "preact/hooks";
import { useSession } from "../shell/session";
import { Button } from "../ui/button";
import { Card, Page } from "../ui/page";
import { exportFormats } from "./export-menu";
import { FilePicker } from "./file-picker";
import { ImportFlow } from "./import-flow";

function Export() {
  return (
    <Card title="Export">
      <div class="stack">
        <p class="soft">
          Every link of this workspace, with its options and click total. To export only some, filter the list of links
          and use its Export button.
        </p>
        <div class="actions">
          {exportFormats({}).map(({ label, icon, run }) => (
            <Button key={label} icon={icon} onClick={run}>
              Download {label}
            </Button>
          ))}
        </div>
      </div>
    </Card>
  );
}

export function TransferScreen() {
  const { can } = useSession();
  const [file, setFile] = useState<File | null>(null);
  return (
    <Page title="Import and export" about="Links keep their codes, titles, tags, dates and click totals.">
      {file && <ImportFlow file={file} onClose={() => setFile(null)} />}
      {!file && can.edit && <FilePicker onFile={setFile} />}
      {!file && <Export />}
    </Page>
  );
}
