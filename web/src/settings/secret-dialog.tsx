import { Button } from "../ui/button";
import { CopyButton } from "../ui/copy";
import { closeDialog, Dialog } from "../ui/dialog";

export function SecretDialog({ title, about, secret }: { title: string; about: string; secret: string }) {
  return (
    <Dialog title={title}>
      <div class="stack">
        <p class="soft">{about} Copy it now: it is not shown again.</p>
        <code class="block">{secret}</code>
        <div class="form-end">
          <CopyButton text={secret} look="primary" />
          <Button onClick={closeDialog}>Done</Button>
        </div>
      </div>
    </Dialog>
  );
}
