import { Ban, Trash2 } from "lucide-preact";
import { apiUrl, post, remove } from "../api/client";
import type { HostRule } from "../api/types";
import { usePages } from "../api/use-pages";
import { AddButton, RecordsPage } from "../settings/records-page";
import { day } from "../text/dates";
import { Badge } from "../ui/badge";
import { IconButton } from "../ui/button";
import { type Choices, chosen, SelectField, TextField, verbatim } from "../ui/fields";
import { confirm, FormDialog, type Values } from "../ui/form";
import { Row } from "../ui/paged";
import { Empty } from "../ui/states";

const lists: Choices<HostRule["list"]> = [
  ["block", "Block: its links stop, and new ones are refused"],
  ["allow", "Allow: an exception to a wider block"],
];

function RuleBadge({ rule }: { rule: HostRule }) {
  if (rule.list === "allow") return <Badge tone="good">Allowed</Badge>;
  return <Badge tone="bad">{rule.is_ban ? "Banned" : "Blocked"}</Badge>;
}

export function ListsScreen() {
  const pages = usePages<HostRule>(apiUrl("rules"));
  const save = ({ pattern = "", list, reason }: Values) =>
    post<"addRule">(apiUrl("rules"), {
      pattern: pattern.trim(),
      list: chosen(lists, list),
      reason: reason || undefined,
    }).then(pages.reload);
  const add = (
    <FormDialog title="Add a rule" submit="Add" onSubmit={save}>
      <TextField
        label="Host, or the start of a URL"
        hint="A host covers the hosts below it."
        name="pattern"
        {...verbatim}
        placeholder="forms.example/d/1a2b"
        required
      />
      <SelectField label="List" name="list" choices={lists} />
      <TextField label="Reason" name="reason" autocomplete="off" placeholder="Optional" />
    </FormDialog>
  );
  const drop = ({ id, pattern, is_ban }: HostRule) => {
    const message = is_ban ? "Links that it has banned stay banned." : "Links to it then go by the other rules.";
    confirm({ title: `Remove the rule for ${pattern}?`, message, submit: "Remove" }, () =>
      remove(apiUrl(`rules/${id}`)).then(pages.reload),
    );
  };
  const empty = (
    <Empty icon={Ban} title="No rules yet">
      Long lists go in files, which safety.block_files names.
    </Empty>
  );
  return (
    <RecordsPage
      title="Block lists"
      about="Where links may not lead, in any workspace. The longest pattern wins."
      actions={<AddButton label="Add a rule" dialog={add} />}
      pages={pages}
      empty={empty}
    >
      {(rule) => (
        <Row
          key={rule.id}
          title={
            <>
              {rule.pattern}
              <RuleBadge rule={rule} />
            </>
          }
          detail={[rule.reason, `Added ${day(rule.created_at)}`].filter(Boolean).join(" · ")}
          actions={<IconButton icon={Trash2} label={`Remove ${rule.pattern}`} onClick={() => drop(rule)} />}
        />
      )}
    </RecordsPage>
  );
}
