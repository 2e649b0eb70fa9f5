import type { ComponentChildren } from "preact";
import type { User } from "../api/types";
import { useSession } from "../shell/session";
import { userName } from "../text/names";
import { Badge } from "../ui/badge";
import { Monogram } from "../ui/monogram";
import { Row } from "../ui/paged";

export const isShutOut = (user: User) => user.former_email !== null;

export const isUnproven = (user: User) => user.email !== null && !user.email_verified;

function detailOf(user: User) {
  if (isShutOut(user)) return `Another account has proven ${user.former_email}, so nothing of this one works.`;
  return user.name && user.email;
}

export function UserRow({ user, children }: { user: User; children: ComponentChildren }) {
  const { me } = useSession();
  const title = (
    <>
      {userName(user)}
      {user.id === me.user.id && <Badge>You</Badge>}
      {user.is_admin && <Badge tone="info">Admin</Badge>}
      {user.admin_pending && <Badge tone="info">Admin once proven</Badge>}
      {user.role_by_group && <Badge>Role by group</Badge>}
      {user.has_suspended_keys && <Badge tone="warn">Keys suspended</Badge>}
      {isUnproven(user) && <Badge tone="warn">Address not proven</Badge>}
      {isShutOut(user) && <Badge tone="bad">Shut out</Badge>}
      {user.has_second_factor && <Badge tone="good">Second factor</Badge>}
    </>
  );
  return (
    <Row lead={<Monogram name={userName(user)} round />} title={title} detail={detailOf(user)} actions={children} />
  );
}
