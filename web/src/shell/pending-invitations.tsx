import { useState } from "preact/hooks";
import { ownUrl, post, remove } from "../api/client";
import type { OwnInvitation } from "../api/types";
import { day } from "../text/dates";
import { withArticle } from "../text/names";
import { Button } from "../ui/button";
import { Monogram } from "../ui/monogram";
import { Row } from "../ui/paged";
import { attempt } from "../ui/toast";
import { switchWorkspace } from "./router";
import { useSession } from "./session";

/** Anybody can be invited by anybody, so invitations must not push the page out of sight. */
const shownAtFirst = 3;

function InvitationRow({ invitation }: { invitation: OwnInvitation }) {
  const { reload } = useSession();
  const { id, workspace, role, invited_by, expires_at, is_former_membership } = invitation;
  const accept = async () => {
    const joined = await post<"acceptInvitation">(ownUrl(`me/invitations/${id}/accept`));
    switchWorkspace(joined.workspace);
  };
  const decline = () => remove(ownUrl(`me/invitations/${id}`)).finally(reload);
  return (
    <Row
      lead={<Monogram name={workspace} />}
      title={`You are invited to ${workspace}, as ${withArticle(role)}`}
      detail={[invited_by && `From ${invited_by}`, `Open until ${day(expires_at)}`].filter(Boolean).join(" · ")}
      actions={
        <>
          <Button aria-label={`Decline ${workspace}`} onClick={() => attempt(decline(), "Declined")}>
            Decline
          </Button>
          <Button look="primary" aria-label={`Join ${workspace}`} onClick={() => attempt(accept())}>
            Join
          </Button>
        </>
      }
    >
      {is_former_membership && (
        <p class="inset">
          An account under your address was a member there. When the provider proved the address, its password ended and
          any API keys were suspended. If that account was yours, an admin can restore the keys. Join only if you know
          this workspace.
        </p>
      )}
    </Row>
  );
}

/** Above every screen, until each is accepted or declined. */
export function PendingInvitations() {
  const { invitations } = useSession();
  const [showsAll, setShowsAll] = useState(false);
  if (invitations.length === 0) return null;
  const shown = showsAll ? invitations : invitations.slice(0, shownAtFirst);
  return (
    <section class="card invitations" aria-label="Your invitations">
      <ul class="rows">
        {shown.map((invitation) => (
          <InvitationRow key={invitation.id} invitation={invitation} />
        ))}
      </ul>
      {shown.length < invitations.length && (
        <div class="more">
          <Button onClick={() => setShowsAll(true)}>Show {invitations.length - shown.length} more</Button>
        </div>
      )}
    </section>
  );
}
