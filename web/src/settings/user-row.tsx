import type { ComponentChildren } from "preact";
import type { User } from "../api/types";
import { useSession } from "../shell/session";
import { userName } from "../text/names";
import { Badge } from "../ui/badge";
import { Monogram } from "../ui/monogram";
import { Row } from "../ui/paged";

export function UserRow({ user, children }: { user: User; children: ComponentChildren }) {
  const { me } = useSession();
  const title = (
    <>
      {userName(user)}
      {user.id === me.user.id && <Badge>You</Badge>}
      {user.is_admin && <Badge tone="info">Admin</Badge>}
    </>
  );
  return (
    <Row
      lead={<Monogram name={userName(user)} round />}
      title={title}
      detail={user.name && user.email}
      actions={children}
    />
  );
}
