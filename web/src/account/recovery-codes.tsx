import { Download, LifeBuoy } from "lucide-preact";
import { ownUrl, post } from "../api/client";
import type { Confirmation } from "../api/types";
import { useSession } from "../shell/session";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { CopyButton } from "../ui/copy";
import { closeDialog, Dialog, openDialog } from "../ui/dialog";
import { saveFile } from "../ui/download";
import { Row, RowIcon } from "../ui/paged";
import { ConfirmedDialog } from "./confirmed-dialog";

/** With this many left or fewer, it is time for new ones. */
const few = 3;

export function RecoveryCodesDialog({ codes }: { codes: string[] }) {
  const text = `${codes.join("\n")}\n`;
  const save = () => saveFile(new Blob([text], { type: "text/plain" }), "linnet-recovery-codes.txt");
  return (
    <Dialog title="Save your recovery codes">
      <div class="stack">
        <p class="soft">
          If you lose your device, each takes its place once. Keep them somewhere else: they are not shown again.
        </p>
        <ul class="inset recovery-codes">
          {codes.map((code) => (
            <li key={code}>
              <code>{code}</code>
            </li>
          ))}
        </ul>
        <div class="form-end">
          <CopyButton text={text} look="primary" />
          <Button icon={Download} onClick={save}>
            Download
          </Button>
          <Button onClick={closeDialog}>Done</Button>
        </div>
      </div>
    </Dialog>
  );
}

export function NewCodesDialog() {
  const { reload } = useSession();
  const renew = async (confirmation: Confirmation) => {
    const { recovery_codes } = await post<"renewRecoveryCodes">(ownUrl("me/recovery-codes"), confirmation);
    reload();
    return <RecoveryCodesDialog codes={recovery_codes} />;
  };
  return (
    <ConfirmedDialog
      title="Make new recovery codes?"
      message="Those that you have now stop working."
      submit="Make new codes"
      onSubmit={renew}
    />
  );
}

export function RecoveryCodesRow({ left }: { left: number }) {
  return (
    <Row
      lead={<RowIcon icon={LifeBuoy} />}
      title={
        <>
          Recovery codes
          <Badge tone={left <= few ? "warn" : undefined}>{left} left</Badge>
        </>
      }
      detail="For when you have lost your device."
      actions={<Button onClick={() => openDialog(<NewCodesDialog />)}>Make new codes</Button>}
    />
  );
}
