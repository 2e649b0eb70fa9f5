import { Contact, Trash2 } from "lucide-preact";
import { apiUrl, patch, remove } from "../api/client";
import type { User } from "../api/types";
import { usePages } from "../api/use-pages";
import { RecordsPage } from "../settings/records-page";
import { UserRow } from "../settings/user-row";
import { useSession } from "../shell/session";
import { userName } from "../text/names";
import { Button, IconButton } from "../ui/button";
import { openDialog } from "../ui/dialog";
import { Checkbox, NewPasswordField, SelectField, TextField } from "../ui/fields";
import { confirm, FormDialog, type Values } from "../ui/form";
import { Empty } from "../ui/states";

function EditUser({ user, onSaved }: { user: User; onSaved(): void }) {
  const save = ({ name, email, password, is_admin }: Values) =>
    patch<"editUser">(apiUrl(`users/${user.id}`), {
      name: name || null,
      email: email || null,
      password: password || undefined,
      is_admin: Boolean(is_admin),
    }).then(onSaved);
  return (
    <FormDialog title={`Edit ${userName(user)}`} submit="Save" onSubmit={save}>
      <TextField label="Name" name="name" autocomplete="off" defaultValue={user.name ?? ""} />
      <TextField label="Email" name="email" type="email" autocomplete="off" defaultValue={user.email ?? ""} />
      <NewPasswordField label="New password, if they need one" required={false} />
      <Checkbox
        label="Admin"
        hint="An owner of every workspace, who also moderates and manages users."
        name="is_admin"
        defaultChecked={user.is_admin}
      />
    </FormDialog>
  );
}

const fates = [
  ["keep", "Leave them to their team"],
  ["erase", "Erase them too"],
] as const;

export function UsersScreen() {
  const session = useSession();
  // With no workspace named, an admin gets everybody.
  const pages = usePages<User>(apiUrl("users", { workspace: null }));
  const edit = (user: User) =>
    openDialog(<EditUser user={user} onSaved={() => [pages, session].map((each) => each.reload())} />);
  const erase = (user: User) =>
    confirm(
      {
        title: `Erase ${userName(user)}?`,
        message: "Their personal data and the keys that they made go. This cannot be undone.",
        submit: "Erase",
        phrase: "erase",
        fields: <SelectField label="Their links" name="links" choices={fates} />,
      },
      ({ links }) => remove(apiUrl(`users/${user.id}`, { links })).then(pages.reload),
    );
  return (
    <RecordsPage
      title="Users"
      about="Everybody on this server. New people come by a workspace's invitation."
      pages={pages}
      empty={<Empty icon={Contact} title="No users" />}
    >
      {(user) => (
        <UserRow key={user.id} user={user}>
          <Button aria-label={`Edit ${userName(user)}`} onClick={() => edit(user)}>
            Edit
          </Button>
          <IconButton
            icon={Trash2}
            label={`Erase ${userName(user)}`}
            disabled={user.id === session.me.user.id}
            onClick={() => erase(user)}
          />
        </UserRow>
      )}
    </RecordsPage>
  );
}
