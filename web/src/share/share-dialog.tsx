import { Share2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { apiUrl, hasCode, post } from "../api/client";
import type { LinkName } from "../api/types";
import { useTags } from "../compose/tags-field";
import { SecretDialog } from "../settings/secret-dialog";
import { useSession } from "../shell/session";
import { useFilters } from "../stats/view/filters";
import { moment } from "../text/dates";
import { shortName } from "../text/urls";
import { Button } from "../ui/button";
import { openDialog } from "../ui/dialog";
import { type Choices, plainChoices, SelectField, TextField, verbatim } from "../ui/fields";
import { FormDialog, type Values } from "../ui/form";
import { MomentField } from "../ui/moment-field";

interface Scope {
  tag?: string;
  domain?: string;
}

/** The report is on the `link`, or else on a scope that the user can still change. */
interface ShareProps {
  link?: LinkName;
  scope?: Scope;
  onCreated?(): void;
}

const choicesOf = (all: string, values: string[], chosen = ""): Choices => [
  ["", all],
  ...plainChoices([...new Set([...values, chosen])].filter(Boolean)),
];

function ScopeFields({ scope, onChange }: { scope: Scope; onChange(scope: Scope): void }) {
  const hosts = useSession().domains.map(({ host }) => host);
  return (
    <div class="columns narrow">
      <SelectField
        label="Tag"
        choices={choicesOf("All tags", useTags().names, scope.tag)}
        value={scope.tag ?? ""}
        onChoose={(tag) => onChange({ ...scope, tag })}
      />
      <SelectField
        label="Domain"
        choices={choicesOf("All domains", hosts, scope.domain)}
        value={scope.domain ?? ""}
        onChoose={(domain) => onChange({ ...scope, domain })}
      />
    </div>
  );
}

function scopeInWords({ tag, domain }: Scope) {
  const limits = [tag && `tagged “${tag}”`, domain && `on ${domain}`].filter(Boolean);
  return `every link ${limits.join(" ") || "in this workspace"}, later ones included`;
}

function refuseWrongFields(password: string, expiry: string) {
  // A browser drops them from the header that carries the password.
  if (password !== password.trim()) throw new Error("The password cannot start or end with a space.");
  if (expiry && Date.parse(expiry) <= Date.now()) {
    throw new Error(`The expiry, ${moment(expiry)}, is in the past. Choose a later one.`);
  }
}

function explainLostAnswer(failure: unknown): never {
  if (!hasCode(failure, "NETWORK")) throw failure;
  throw new Error(`${failure.message} If the report was made all the same, revoke it under Shared reports.`);
}

function ShareDialog({ link, scope: firstScope = {}, onCreated }: ShareProps) {
  const { isFiltered } = useFilters();
  const [scope, setScope] = useState(firstScope);
  const [expiry, setExpiry] = useState("");
  const create = async ({ name = "", password = "" }: Values) => {
    refuseWrongFields(password, expiry);
    const subject = link
      ? { code: link.short_code, domain: link.domain }
      : { tag: scope.tag || undefined, domain: scope.domain || undefined };
    const fields = { name: name.trim() || undefined, password: password || undefined, expires_at: expiry || undefined };
    const { url } = await post<"createShare">(apiUrl("shares"), { ...subject, ...fields }).catch(explainLostAnswer);
    onCreated?.();
    const about = `Anybody with this address${password ? " and the password" : ""} can read the report, until it is revoked under Shared reports${expiry ? " or expires" : ""}.`;
    return <SecretDialog title="Your report's address" about={about} secret={url} />;
  };
  return (
    <FormDialog title="Share a report" submit="Create the report" onSubmit={create}>
      <p class="soft">
        A page that needs no account, with the clicks of {link ? shortName(link) : scopeInWords(scope)}.
      </p>
      <p class={isFiltered ? "inset" : "soft"}>
        Filters are not shared{isFiltered && ", so the report shows more than your screen does now"}. Its readers can
        choose any period.
      </p>
      <TextField label="Name" hint="The report's heading." name="name" autocomplete="off" maxLength={200} />
      {!link && <ScopeFields scope={scope} onChange={setScope} />}
      <TextField label="Password" hint="Leave it empty for none." name="password" {...verbatim} />
      <MomentField label="Expires" hint="Leave it empty for never." endOfDay value={expiry} onMoment={setExpiry} />
    </FormDialog>
  );
}

export const openShareDialog = (props: ShareProps) => openDialog(<ShareDialog {...props} />);

export function ShareButton(props: ShareProps) {
  if (!useSession().can.edit) return null;
  return (
    <Button icon={Share2} onClick={() => openShareDialog(props)}>
      Share
    </Button>
  );
}
