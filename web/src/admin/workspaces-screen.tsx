import { Boxes, ShieldCheck, ShieldOff, Trash2 } from "lucide-preact";
import { apiUrl, patch, post, remove } from "../api/client";
import type { Workspace } from "../api/types";
import { usePages } from "../api/use-pages";
import { AddButton, RecordsPage } from "../settings/records-page";
import { href } from "../shell/router";
import { useSession } from "../shell/session";
import { day } from "../text/dates";
import { Badge } from "../ui/badge";
import { TextField, verbatim } from "../ui/fields";
import { confirm, FormDialog } from "../ui/form";
import { Menu } from "../ui/menu";
import { Monogram } from "../ui/monogram";
import { Row } from "../ui/paged";
import { Empty } from "../ui/states";
import { attempt } from "../ui/toast";

function WorkspaceRow({ workspace, onChanged }: { workspace: Workspace; onChanged(): void }) {
  const { name, is_trusted, created_at } = workspace;
  const url = apiUrl(`workspaces/${name}`, { workspace: null });
  const message = "Its links stop for good, and its clicks, domains and keys go. This cannot be undone.";
  const trust = {
    ...(is_trusted ? { label: "Stop trusting", icon: ShieldOff } : { label: "Trust", icon: ShieldCheck }),
    run: () => attempt(patch<"editWorkspace">(url, { is_trusted: !is_trusted }).then(onChanged)),
  };
  const erase = () =>
    confirm({ title: `Erase ${name}?`, message, submit: "Erase", phrase: name }, () => remove(url).then(onChanged));
  const actions = (
    <>
      <a class="button" href={href("", { workspace: name })} target="_self" aria-label={`Open ${name}`}>
        Open
      </a>
      {name !== "default" && (
        <Menu
          label={`Actions for ${name}`}
          items={[trust, { label: "Erase", icon: Trash2, danger: true, run: erase }]}
        />
      )}
    </>
  );
  return (
    <Row
      lead={<Monogram name={name} />}
      title={
        <>
          {name}
          {is_trusted && <Badge tone="good">Trusted</Badge>}
        </>
      }
      detail={`Created ${day(created_at)}`}
      actions={actions}
    />
  );
}

export function WorkspacesScreen() {
  const { reload } = useSession();
  const url = apiUrl("workspaces", { workspace: null });
  const pages = usePages<Workspace>(url);
  const onChanged = () => {
    pages.reload();
    reload();
  };
  const create = (
    <FormDialog
      title="Create a workspace"
      submit="Create"
      onSubmit={({ name = "" }) => post<"createWorkspace">(url, { name }).then(onChanged)}
    >
      <TextField
        label="Name"
        hint="Lower-case letters, digits, - and _."
        name="name"
        {...verbatim}
        pattern="[a-z0-9_\-]{1,64}"
        placeholder="marketing"
        required
      />
    </FormDialog>
  );
  const about = "Each sees nothing of the others. A trusted one is free of create limits and quarantine.";
  return (
    <RecordsPage
      title="Workspaces"
      about={about}
      actions={<AddButton label="Create a workspace" dialog={create} />}
      pages={pages}
      empty={<Empty icon={Boxes} title="No workspaces" />}
    >
      {(workspace) => <WorkspaceRow key={workspace.id} workspace={workspace} onChanged={onChanged} />}
    </RecordsPage>
  );
}
