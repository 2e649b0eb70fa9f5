import { useState } from "preact/hooks";
import type { EditReport } from "../../api/types";
import { useLoad } from "../../api/use-load";
import { fieldInWords, fieldLabel } from "../../link/field-words";
import { count, plural } from "../../text/numbers";
import { shortName } from "../../text/urls";
import { Button } from "../../ui/button";
import { closeDialog, Dialog } from "../../ui/dialog";
import { Form } from "../../ui/form";
import { Failure } from "../../ui/states";
import { applyEdit } from "./apply-edit";
import type { Edit } from "./edits";
import { Failures, isWhole, LinkBox, Progress, tellOutcome } from "./outcome";
import { nothingYet, type Outcome, runEdit, type Scope } from "./run-edit";

function SampleLink({ link }: { link: EditReport["sample"][number] }) {
  const { before, after } = link;
  return (
    <li>
      <strong>{shortName(link)}</strong>
      <dl class="changes">
        {Object.keys({ ...before, ...after }).map((name) => (
          <div key={name}>
            <dt>{fieldLabel(name)}</dt>
            <dd>
              <del>{fieldInWords(name, before[name])}</del> → {fieldInWords(name, after[name])}
            </dd>
          </div>
        ))}
      </dl>
    </li>
  );
}

function Findings({ preview }: { preview: Outcome }) {
  const { matched, changed, failed, sample } = preview;
  const untouched = matched - changed - failed;
  return (
    <>
      <p>
        <strong>{changed > 0 ? plural(changed, "link") : "No link"} will change.</strong>
        {untouched > 0 && ` ${plural(untouched, "link")} will stay the same.`}
      </p>
      {sample.length > 0 && (
        <LinkBox label="The first links that will change">
          {sample.map((link) => (
            <SampleLink key={link.short_url} link={link} />
          ))}
          {changed > sample.length && <li class="soft">And {count(changed - sample.length)} more.</li>}
        </LinkBox>
      )}
      {failed > 0 && <p>{plural(failed, "link")} cannot be changed:</p>}
      {failed > 0 && <Failures outcome={preview} />}
    </>
  );
}

interface PreviewProps {
  scope: Scope;
  edit: Edit;
  /** Called once every link is as it was wanted. */
  onDone?(): void;
}

function Confirmation({ scope, edit, onDone, preview }: PreviewProps & { preview: Outcome }) {
  const [soFar, setSoFar] = useState<Outcome>();
  const apply = async (_: unknown, form: HTMLFormElement) => {
    setSoFar(nothingYet);
    const options = { asOf: preview.as_of, onProgress: setSoFar };
    const outcome = await applyEdit(scope, edit, options).finally(() => setSoFar(undefined));
    tellOutcome(outcome, edit.done, { form });
    if (isWhole(outcome)) onDone?.();
  };
  return (
    <Form
      submit={`${edit.verb} ${plural(preview.changed, "link")}`}
      danger={edit.warning !== undefined}
      onSubmit={apply}
      onCancel={soFar ? undefined : closeDialog}
    >
      <Findings preview={preview} />
      {edit.warning && <p class="soft">{edit.warning}</p>}
      {soFar && <Progress soFar={soFar} total={preview.matched} />}
      {soFar && <p class="hint">If you close this, the change goes on. Keep the tab open until it is done.</p>}
    </Form>
  );
}

/** Shows what an edit would do, from a dry run, and then makes it for the links that existed at that time. */
export function PreviewDialog(props: PreviewProps) {
  const [soFar, setSoFar] = useState(nothingYet);
  const load = useLoad("preview", async (signal) => {
    const outcome = await runEdit(props.scope, props.edit, { dryRun: true, onProgress: setSoFar, signal });
    if (outcome.interruption) throw outcome.interruption;
    return outcome;
  });
  const preview = load.data;
  const content = () => {
    if (load.error) return <Failure error={load.error} retry={load.reload} />;
    if (!preview) return <Progress soFar={soFar} />;
    if (preview.changed > 0) return <Confirmation {...props} preview={preview} />;
    return (
      <div class="stack">
        <Findings preview={preview} />
        <div class="form-end">
          <Button onClick={closeDialog}>Done</Button>
        </div>
      </div>
    );
  };
  return (
    <Dialog title="Preview" wide>
      {content()}
    </Dialog>
  );
}
