import { FileUp } from "lucide-preact";
import { useState } from "preact/hooks";
import { useWindowEvent } from "../state/use-window-event";
import { Card } from "../ui/page";

export function FilePicker({ onFile }: { onFile(file: File): void }) {
  const [dragging, setDragging] = useState(false);
  const take = (files: FileList | null | undefined) => files?.[0] && onFile(files[0]);
  useWindowEvent("dragover", (event) => {
    event.preventDefault();
    setDragging(true);
  });
  useWindowEvent("dragleave", () => setDragging(false));
  useWindowEvent<DragEvent>("drop", (event) => {
    event.preventDefault();
    setDragging(false);
    take(event.dataTransfer?.files);
  });
  return (
    <Card title="Import">
      <div class="stack">
        <label class="drop" data-dragging={dragging}>
          <span class="empty-icon">
            <FileUp />
          </span>
          <strong>Choose a file, or drop it here</strong>
          <span class="soft">You see a preview before anything is changed.</span>
          <input class="unseen" type="file" onChange={(event) => take(event.currentTarget.files)} />
        </label>
        <p class="hint">
          CSV from Bitly, Dub, Rebrandly, Shlink, Short.io, YOURLS or any spreadsheet; a YOURLS SQL dump; JSON from
          Kutt, YOURLS or Chhoto; a plain list of URLs; or Linnet's own export.
        </p>
      </div>
    </Card>
  );
}
