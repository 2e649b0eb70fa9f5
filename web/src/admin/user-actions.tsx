import { BadgeCheck, KeyRound, ShieldOff, Trash2, Undo2, UserCheck } from "lucide-preact";
import { apiUrl, remove } from "../api/client";
import type { Body } from "../api/types";
import { isShutOut, isUnproven } from "../settings/user-row";
import { useSession } from "../shell/session";
import { userName } from "../text/names";
import { NewPasswordField, SelectField, TextField } from "../ui/fields";
import { confirm } from "../ui/form";
import { Menu } from "../ui/menu";
import { toast } from "../ui/toast";
import { changeUser, type UserProps } from "./edit-user";

async function save({ user, onChanged }: UserProps, changes: Body<"editUser">, success: string) {
  await changeUser(user, changes);
  onChanged();
  toast(success);
}

function proveAddress(props: UserProps) {
  const { email, admin_pending } = props.user;
  const message = [
    "Do this only if the address's owner has told you that this account is theirs.",
    "Any other account under the address is shut out.",
    admin_pending ? "This one becomes an admin." : "",
  ].join(" ");
  confirm({ title: `Prove ${email}?`, message, submit: "Prove" }, () =>
    save(props, { email_verified: true }, "The address is proven."),
  );
}

/** The provider has proven the address already. What the admin adds is that the account had the same user before. */
function restoreKeys(props: UserProps) {
  confirm(
    {
      title: `Restore the suspended keys of ${userName(props.user)}?`,
      message:
        "When single sign-on took this account over, its API keys were suspended, since somebody else may have made them. Go ahead only if you know that the account was this person's before, too. Each key then works again while they are an owner of its workspace.",
      submit: "Restore",
    },
    () => save(props, { email_verified: true }, "You have vouched for the account."),
  );
}

function resetPassword(props: UserProps) {
  const lost = isUnproven(props.user) ? ", and their passkeys are removed, since the address is not proven" : "";
  confirm(
    {
      title: `Reset the password of ${userName(props.user)}?`,
      message: `They are signed out everywhere${lost}. Tell them the new password yourself.`,
      submit: "Reset",
      fields: <NewPasswordField label="New password" />,
    },
    ({ password }) => save(props, { password }, "The password is changed."),
  );
}

function removeSecondFactor(props: UserProps) {
  confirm(
    {
      title: `Remove the second factor of ${userName(props.user)}?`,
      message:
        "Their authenticator app, passkeys and recovery codes stop working, and they are signed out. Be sure that it is they who ask.",
      submit: "Remove",
    },
    () => save(props, { has_second_factor: false }, "The second factor is removed."),
  );
}

function restore(props: UserProps) {
  confirm(
    {
      title: `Restore ${userName(props.user)}?`,
      message: `Its password, passkeys and keys work again, under an address that counts as proven. Another account has proven ${props.user.former_email}: to give that one back, first change or erase the other account.`,
      submit: "Restore",
      fields: <TextField label="Email" name="email" type="email" autocomplete="off" required />,
    },
    ({ email }) => save(props, { email }, "The account is restored."),
  );
}

const fates = [
  ["keep", "Leave them to their team"],
  ["erase", "Erase them too"],
] as const;

function erase({ user, onChanged }: UserProps) {
  confirm(
    {
      title: `Erase ${userName(user)}?`,
      message: "Their personal data and the keys that they made go. This cannot be undone.",
      submit: "Erase",
      phrase: "erase",
      fields: <SelectField label="Their links" name="links" choices={fates} />,
    },
    ({ links }) => remove(apiUrl(`users/${user.id}`, { links })).then(onChanged),
  );
}

export function UserActions(props: UserProps) {
  const { user } = props;
  const isMe = user.id === useSession().me.user.id;
  return (
    <Menu
      label={`Actions for ${userName(user)}`}
      items={[
        isShutOut(user) && { label: "Restore", icon: UserCheck, run: () => restore(props) },
        isUnproven(user) && { label: "Prove the address", icon: BadgeCheck, run: () => proveAddress(props) },
        user.has_suspended_keys && { label: "Restore suspended keys", icon: Undo2, run: () => restoreKeys(props) },
        user.email !== null && { label: "Reset the password", icon: KeyRound, run: () => resetPassword(props) },
        user.has_second_factor && {
          label: "Remove the second factor",
          icon: ShieldOff,
          run: () => removeSecondFactor(props),
        },
        !isMe && { label: "Erase", icon: Trash2, danger: true, run: () => erase(props) },
      ]}
    />
  );
}
