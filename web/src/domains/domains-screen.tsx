import { Globe, Trash2 } from "lucide-preact";
import { apiUrl, domainUrl, patch, post, remove, workspaceUrl } from "../api/client";
import type { Body, Domain } from "../api/types";
import { usePages } from "../api/use-pages";
import { AddButton, RecordsPage } from "../settings/records-page";
import { useSession } from "../shell/session";
import { useAction } from "../state/use-action";
import { bare, withScheme } from "../text/urls";
import { Badge } from "../ui/badge";
import { Button, IconButton } from "../ui/button";
import { Copyable } from "../ui/copy";
import { openDialog } from "../ui/dialog";
import { type Choices, chosen, SelectField, TextField, verbatim } from "../ui/fields";
import { confirm, FormDialog, type Values } from "../ui/form";
import { Monogram } from "../ui/monogram";
import { Row } from "../ui/paged";
import { Empty, Problem } from "../ui/states";
import { attempt } from "../ui/toast";
import { StatusPanel } from "./status-panel";

interface DomainProps {
  domain: Domain;
  onChanged(): void;
}

const destinations = [
  { name: "root_url", label: "Home page", hint: "Where the domain alone leads." },
  {
    name: "not_found_url",
    label: "Unknown codes",
    hint: "{path} stands for what was asked for, as in https://old.example.com/{path}.",
  },
  { name: "expired_url", label: "Expired links", hint: "Also for links that are used up." },
] as const;

const aliasPolicies: Choices<Domain["alias_policy"]> = [
  ["open", "Anybody who may create links"],
  ["owners", "Owners"],
  ["none", "Only admins"],
];

function EditDomain({ domain, onChanged }: DomainProps) {
  const save = (values: Values) => {
    const settings: Body<"editDomain"> = { alias_policy: chosen(aliasPolicies, values.alias_policy) };
    for (const { name } of destinations) settings[name] = withScheme(values[name] ?? "") || null;
    return patch<"editDomain">(domainUrl(domain), settings).then(onChanged);
  };
  return (
    <FormDialog title={domain.host} submit="Save" onSubmit={save}>
      {destinations.map((field) => (
        <TextField
          key={field.name}
          {...field}
          {...verbatim}
          inputMode="url"
          placeholder="The usual page"
          defaultValue={domain[field.name] ?? ""}
        />
      ))}
      <SelectField
        label="Who may choose aliases"
        name="alias_policy"
        choices={aliasPolicies}
        initial={domain.alias_policy ?? "open"}
      />
    </FormDialog>
  );
}

function Verification({ domain, onChanged }: DomainProps) {
  const { run, busy, error } = useAction(() => post<"verifyDomain">(domainUrl(domain, "/verify")).then(onChanged));
  return (
    <div class="inset stack">
      <p>To prove that it is yours, add this TXT record to its DNS. That can take a while to spread.</p>
      <div class="columns">
        {(["name", "value"] as const).map((part) => (
          <div key={part} class="field">
            <span class="label">The record's {part}</span>
            <Copyable label={part} text={domain.verification?.[part] ?? ""} />
          </div>
        ))}
      </div>
      <Problem error={error} />
      <Button busy={busy} onClick={run}>
        Check now
      </Button>
    </div>
  );
}

function MakeDefault({ domain: { host }, onChanged }: DomainProps) {
  const { me } = useSession();
  const save = () => patch<"editWorkspace">(workspaceUrl(me.workspace ?? ""), { default_domain: host }).then(onChanged);
  const { run, busy } = useAction(() => attempt(save(), `${host} is now this workspace's default domain.`));
  return (
    <Button aria-label={`Make default: ${host}`} busy={busy} onClick={run}>
      Make default
    </Button>
  );
}

function DomainRow(props: DomainProps) {
  const { domain, onChanged } = props;
  const { can, me } = useSession();
  // The API's `is_default` marks the server's own domain, which is a workspace's default until it chooses another.
  const isDefault = me.default_domain ? domain.host === me.default_domain : domain.is_default;
  const drop = () =>
    confirm(
      {
        title: `Remove ${domain.host}?`,
        message: "Its links must be deleted first. Their codes stay taken.",
        submit: "Remove",
      },
      () => remove(domainUrl(domain)).then(onChanged),
    );
  const leads = destinations.flatMap(({ name, label }) => (domain[name] ? [`${label}: ${bare(domain[name])}`] : []));
  const proof = domain.verified ? <Badge tone="good">Verified</Badge> : <Badge tone="warn">Not verified</Badge>;
  const actions = (
    <>
      {domain.verified && !isDefault && <MakeDefault {...props} />}
      {domain.verified && (can.administer || !domain.is_default) && (
        <Button aria-label={`Edit ${domain.host}`} onClick={() => openDialog(<EditDomain {...props} />)}>
          Edit
        </Button>
      )}
      {!domain.is_default && <IconButton icon={Trash2} label={`Remove ${domain.host}`} onClick={drop} />}
    </>
  );
  return (
    <Row
      lead={<Monogram name={domain.host} />}
      title={[domain.host, !domain.is_default && proof, isDefault && <Badge key="default">Default</Badge>]}
      detail={leads.join(" · ") || (domain.is_default && "Shared by every workspace")}
      actions={actions}
    >
      {domain.verified ? <StatusPanel domain={domain} /> : domain.verification && <Verification {...props} />}
    </Row>
  );
}

export function DomainsScreen() {
  const session = useSession();
  const pages = usePages<Domain>(apiUrl("domains"));
  const onChanged = () => {
    pages.reload();
    session.reload();
  };
  const add = (
    <FormDialog
      title="Add a domain"
      submit="Add"
      onSubmit={({ host = "" }) =>
        post<"addDomain">(apiUrl("domains"), { host: host.trim().replace(/^https?:\/\/|\/$/g, "") }).then(onChanged)
      }
    >
      <TextField
        label="Domain"
        hint="Once it is added, this screen shows which DNS records it needs."
        name="host"
        {...verbatim}
        placeholder="go.example.com"
        required
      />
    </FormDialog>
  );
  return (
    <RecordsPage
      title="Domains"
      about="Put short links on a name of your own, and see whether each name is ready for visitors. New links and imports go on the default one."
      actions={<AddButton label="Add a domain" dialog={add} />}
      pages={pages}
      empty={<Empty icon={Globe} title="No domains" />}
    >
      {(domain) => <DomainRow key={domain.host} domain={domain} onChanged={onChanged} />}
    </RecordsPage>
  );
}
