import { KeyRound } from "lucide-preact";
import { useState } from "preact/hooks";
import { apiUrl, post, remove } from "../api/client";
import type { Key } from "../api/types";
import { usePages } from "../api/use-pages";
import { href } from "../shell/router";
import { useSession } from "../shell/session";
import { day } from "../text/dates";
import { capitalised } from "../text/names";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Checkbox, type Choices, chosen, plainChoices, SelectField, TextField, verbatim } from "../ui/fields";
import { confirm, FormDialog, type Values } from "../ui/form";
import { MomentField } from "../ui/moment-field";
import { Row } from "../ui/paged";
import { Empty } from "../ui/states";
import { AddButton, RecordsPage } from "./records-page";
import { memberRoles } from "./roles";
import { SecretDialog } from "./secret-dialog";

function NewKey({ onCreated }: { onCreated(): void }) {
  const { me, can, domains } = useSession();
  const [isAdminKey, setAdminKey] = useState(false);
  const [expiry, setExpiry] = useState("");
  const [yourls, setYourls] = useState(false);
  const roles: Choices<Key["role"]> = [
    ...memberRoles,
    ["creator", "Creator (only makes links)"],
    // An admin key belongs to the first workspace.
    ...(can.administer && me.workspace === "default" ? [["admin", "Admin"] as const] : []),
  ];
  const create = async ({ name = "", role, domain, token }: Values) => {
    const fields = { name, role: chosen(roles, role), domain: domain || null, expires_at: expiry || null };
    const { key } = await post<"createKey">(
      apiUrl("keys"),
      yourls ? { ...fields, yourls, token: token || undefined } : fields,
    );
    onCreated();
    return <SecretDialog title="Your new key" about="Send it as “Authorization: Bearer …”." secret={key} />;
  };
  return (
    <FormDialog title="Create an API key" submit="Create" onSubmit={create}>
      <TextField label="Name" name="name" autocomplete="off" maxLength={200} placeholder="What will use it" required />
      <div class="columns narrow">
        <SelectField label="Role" name="role" choices={roles} onChoose={(role) => setAdminKey(role === "admin")} />
        {!isAdminKey && (
          <SelectField
            label="Limit to a domain"
            name="domain"
            choices={[["", "No limit"], ...plainChoices(domains.map(({ host }) => host))]}
          />
        )}
      </div>
      <MomentField label="Expires" hint="Leave it empty for never." endOfDay value={expiry} onMoment={setExpiry} />
      <Checkbox
        label="For YOURLS clients"
        hint="It can then make their time-limited signatures too."
        checked={yourls}
        onCheck={setYourls}
      />
      {yourls && (
        <TextField
          label="Your YOURLS signature token"
          hint="Optional. With it, your scripts work unchanged."
          name="token"
          {...verbatim}
        />
      )}
    </FormDialog>
  );
}

function expiryOf({ expires_at, status }: Key) {
  if (!expires_at) return "Never expires";
  return `${status === "expired" ? "Expired" : "Expires"} ${day(expires_at)}`;
}

function KeyRow({ apiKey, onRevoke }: { apiKey: Key; onRevoke(): void }) {
  const { name, role, status, yourls, prefix, domain, maker, created_at } = apiKey;
  const made = `Created ${day(created_at)}${maker ? ` by ${maker}` : ""}`;
  return (
    <Row
      title={
        <>
          {name}
          <Badge>{capitalised(role)}</Badge>
          {yourls && <Badge tone="info">YOURLS</Badge>}
          {status === "expired" && <Badge tone="warn">Expired</Badge>}
          {status === "suspended" && <Badge tone="bad">Suspended</Badge>}
        </>
      }
      detail={
        <>
          <code>{prefix}…</code> {[domain && `Only ${domain}`, made, expiryOf(apiKey)].filter(Boolean).join(" · ")}
        </>
      }
      actions={<Button onClick={onRevoke}>Revoke</Button>}
    >
      {status === "suspended" && (
        <p class="inset">
          It does not work. Either {maker ?? "its maker"} no longer has the right to make it, or single sign-on took
          their account over. After a takeover, an admin can restore it under Users.
        </p>
      )}
    </Row>
  );
}

export function KeysScreen() {
  const pages = usePages<Key>(apiUrl("keys"));
  const revoke = ({ id, name }: Key) =>
    confirm({ title: `Revoke “${name}”?`, message: "Whatever uses it stops working at once.", submit: "Revoke" }, () =>
      remove(apiUrl(`keys/${id}`)).then(pages.reload),
    );
  const about = (
    <>
      For scripts and other programs. See the <a href={href("reference")}>API reference</a>.
    </>
  );
  return (
    <RecordsPage
      title="API keys"
      about={about}
      actions={<AddButton label="Create a key" dialog={<NewKey onCreated={pages.reload} />} />}
      pages={pages}
      empty={
        <Empty icon={KeyRound} title="No keys yet">
          Give each program its own, so that you can revoke one alone.
        </Empty>
      }
    >
      {(key) => <KeyRow key={key.id} apiKey={key} onRevoke={() => revoke(key)} />}
    </RecordsPage>
  );
}
