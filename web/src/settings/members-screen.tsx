import { UserMinus, Users } from "lucide-preact";
import { apiUrl, patch, post, remove } from "../api/client";
import type { Body, Invitation, User } from "../api/types";
import { type Pages, usePages } from "../api/use-pages";
import { useSession } from "../shell/session";
import { day } from "../text/dates";
import { capitalised, userName } from "../text/names";
import { Button, IconButton } from "../ui/button";
import { chosen, Select, SelectField, TextField } from "../ui/fields";
import { confirm, FormDialog, type Values } from "../ui/form";
import { Card } from "../ui/page";
import { Paged, Row } from "../ui/paged";
import { Empty } from "../ui/states";
import { attempt } from "../ui/toast";
import { AddButton, RecordsPage } from "./records-page";
import { memberRoles, rolesExplained } from "./roles";
import { SecretDialog } from "./secret-dialog";
import { UserRow } from "./user-row";

function Invite({ onInvited }: { onInvited(): void }) {
  const invite = async (values: Values) => {
    const fields = { email: values.email ?? "", role: chosen(memberRoles, values.role) };
    const { email, url } = await post<"invite">(apiUrl("invitations"), fields);
    onInvited();
    return (
      <SecretDialog
        title="Pass this link on"
        about={`Linnet sends no mail, so give it to ${email} yourself. It works once, for 7 days.`}
        secret={url}
      />
    );
  };
  return (
    <FormDialog title="Invite somebody" submit="Create the invitation" onSubmit={invite}>
      <TextField label="Email" name="email" type="email" autocomplete="off" required />
      <SelectField label="Role" hint={rolesExplained} name="role" choices={memberRoles} />
    </FormDialog>
  );
}

function Invitations({ pages }: { pages: Pages<Invitation> }) {
  const withdraw = ({ id }: Invitation) => attempt(remove(apiUrl(`invitations/${id}`)).then(pages.reload), "Withdrawn");
  return (
    <Card title="Open invitations">
      <Paged pages={pages} empty={<p class="nothing">Nobody is waiting to join.</p>}>
        {(invitation) => (
          <Row
            key={invitation.id}
            title={invitation.email}
            detail={`${capitalised(invitation.role)} · Open until ${day(invitation.expires_at)}`}
            actions={<Button onClick={() => withdraw(invitation)}>Withdraw</Button>}
          />
        )}
      </Paged>
    </Card>
  );
}

export function MembersScreen() {
  const session = useSession();
  const members = usePages<User>(apiUrl("users"));
  const invitations = usePages<Invitation>(apiUrl("invitations"));
  const setRole = async (user: User, role: Body<"editUser">["role"]) => {
    await patch<"editUser">(apiUrl(`users/${user.id}`), { role }).finally(members.reload);
    if (user.id === session.me.user.id) session.reload();
  };
  const drop = (user: User) =>
    confirm(
      {
        title: `Remove ${userName(user)}?`,
        message: "They lose access to this workspace. Their links stay.",
        submit: "Remove",
      },
      () => setRole(user, null),
    );
  return (
    <RecordsPage
      title="Members"
      about={rolesExplained}
      actions={<AddButton label="Invite" dialog={<Invite onInvited={invitations.reload} />} />}
      pages={members}
      empty={
        <Empty icon={Users} title="No members yet">
          Invite somebody to work on these links.
        </Empty>
      }
      below={<Invitations pages={invitations} />}
    >
      {(user) => (
        <UserRow key={user.id} user={user}>
          <Select
            aria-label={`Role of ${userName(user)}`}
            choices={memberRoles}
            value={user.role ?? ""}
            onChoose={(role) => attempt(setRole(user, chosen(memberRoles, role)), "Saved")}
          />
          <IconButton icon={UserMinus} label={`Remove ${userName(user)}`} onClick={() => drop(user)} />
        </UserRow>
      )}
    </RecordsPage>
  );
}
