import { hasCode, linkUrl, post } from "../api/client";
import type { Link } from "../api/types";
import { type Session, useSession } from "../shell/session";
import { announceLinksChanged } from "../state/link-changes";
import { shortName } from "../text/urls";
import { plainChoices, SelectField, TextField, verbatim } from "../ui/fields";
import { FormDialog, type Values } from "../ui/form";
import { toast } from "../ui/toast";

const managedElsewhere = ({ workspaces, me, can }: Session) =>
  workspaces.filter(({ name, role }) => name !== me.workspace && (can.administer || role === "owner"));

/** Any other domain belongs to one workspace, and its links with it. */
export function canMove(link: Link, session: Session) {
  const isOnSharedDomain = session.domains.some(({ host, is_default }) => is_default && host === link.domain);
  const hasSomewhereToGo = session.hasMoreWorkspaces || managedElsewhere(session).length > 0;
  return session.can.manage && link.status !== "deleted" && isOnSharedDomain && hasSomewhereToGo;
}

/** If the link is not here, an earlier try may have moved it. A move within its new workspace then finishes that. */
const move = (link: Link, workspace: string) =>
  post<"moveLink">(linkUrl(link, "/move"), { workspace }).catch((failure) => {
    if (hasCode(failure, "EXTERNAL_ID_TAKEN")) throw new Error(`In ${workspace}: ${failure.message}`);
    if (!hasCode(failure, "NOT_FOUND")) throw failure;
    return post<"moveLink">(linkUrl(link, "/move", { workspace }), { workspace }).catch(() => Promise.reject(failure));
  });

export function MoveDialog({ link }: { link: Link }) {
  const session = useSession();
  const name = shortName(link);
  const submit = async ({ workspace = "" }: Values) => {
    if (workspace.trim() === link.workspace) throw new Error("The link is in that workspace already.");
    const moved = await move(link, workspace.trim());
    announceLinksChanged([moved]);
    const isStopped = moved.status === "quarantined" && link.status !== "quarantined";
    const warning = isStopped ? " There it is quarantined: visitors see a warning until an admin releases it." : "";
    toast(`Moved ${name} to ${moved.workspace}.${warning}`, { failed: isStopped });
  };
  return (
    <FormDialog title={`Move ${name}`} submit="Move" onSubmit={submit}>
      {session.hasMoreWorkspaces ? (
        <TextField label="To the workspace" hint="Type its name." name="workspace" {...verbatim} required />
      ) : (
        <SelectField
          label="To the workspace"
          name="workspace"
          choices={plainChoices(managedElsewhere(session).map((workspace) => workspace.name))}
        />
      )}
      <p class="soft">
        The link keeps its address, its other names, its options and its total of clicks. It is checked again, as a new
        link there would be.
      </p>
      <p class="soft">
        The charts of its earlier clicks and its history stay in {link.workspace}, whose members can then no longer open
        or edit it.
      </p>
    </FormDialog>
  );
}
