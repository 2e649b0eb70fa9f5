import { ArrowUp, Plus, Trash2 } from "lucide-preact";
import type { Conditions } from "../../api/types";
import { Button, IconButton } from "../../ui/button";
import { ChipsField } from "../../ui/chips-field";
import { TextField, verbatim } from "../../ui/fields";
import { MomentField } from "../../ui/moment-field";
import { type DraftProps, nextKey, type RuleDraft } from "../draft";

const lists = [
  { name: "countries", label: "Countries", placeholder: "DE, AT" },
  { name: "languages", label: "Languages", placeholder: "es, pt-BR" },
  {
    name: "devices",
    label: "Devices",
    placeholder: "mobile",
    suggestions: ["desktop", "mobile", "tablet", "tv", "console"],
  },
  {
    name: "systems",
    label: "Systems",
    placeholder: "iOS",
    suggestions: ["Android", "iOS", "Windows", "macOS", "ChromeOS", "Linux"],
  },
] as const;

function RuleFields({ rule, onChange }: { rule: RuleDraft; onChange(rule: RuleDraft): void }) {
  const { conditions } = rule;
  const set = (changes: Conditions) => onChange({ ...rule, conditions: { ...conditions, ...changes } });
  return (
    <>
      <div class="columns">
        {lists.map(({ name, ...field }) => (
          <ChipsField
            key={name}
            {...field}
            values={conditions[name] ?? []}
            onChange={(values) => set({ [name]: values })}
          />
        ))}
      </div>
      <div class="columns wide">
        <MomentField label="From" value={conditions.from ?? ""} onMoment={(from) => set({ from })} />
        <MomentField label="Until" endOfDay value={conditions.until ?? ""} onMoment={(until) => set({ until })} />
      </div>
      <TextField
        label="Send them to"
        {...verbatim}
        inputMode="url"
        required
        value={rule.url}
        onText={(url) => onChange({ ...rule, url })}
      />
    </>
  );
}

export function RulesEditor({ draft: { rules }, change }: DraftProps) {
  const without = (rule: RuleDraft) => rules.filter((other) => other !== rule);
  const moveUp = (rule: RuleDraft, at: number) => {
    const reordered = without(rule);
    reordered.splice(at - 1, 0, rule);
    change({ rules: reordered });
  };
  return (
    <>
      <p class="hint">
        Send some visitors elsewhere. They must meet all that a rule asks, and the first such rule wins.
      </p>
      {rules.map((rule, at) => (
        <fieldset key={rule.key} class="rule stack" aria-label={`Rule ${at + 1}`}>
          <div class="rule-head">
            <strong>Rule {at + 1}</strong>
            {at > 0 && <IconButton icon={ArrowUp} label="Move up" onClick={() => moveUp(rule, at)} />}
            <IconButton icon={Trash2} label="Remove the rule" onClick={() => change({ rules: without(rule) })} />
          </div>
          <RuleFields
            rule={rule}
            onChange={(edited) => change({ rules: rules.map((other) => (other === rule ? edited : other)) })}
          />
        </fieldset>
      ))}
      <Button
        icon={Plus}
        onClick={() => change({ rules: [...rules, { key: nextKey(rules), conditions: {}, url: "" }] })}
      >
        Add a rule
      </Button>
    </>
  );
}
