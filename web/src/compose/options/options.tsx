import { CalendarClock, CornerUpRight, Lock, type LucideIcon, Megaphone, Signpost, Split } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { day } from "../../text/dates";
import { plural } from "../../text/numbers";
import { Checkbox, type Choices, MomentField, SelectField, TextAreaField, TextField } from "../../ui/fields";
import type { Draft, DraftProps } from "../draft";
import { TagsField } from "../tags-field";
import { AliasField } from "./alias-field";
import { RulesEditor } from "./rules-editor";
import { SplitEditor } from "./split-editor";
import { UtmBuilder, utmSummary } from "./utm-builder";

interface FoldProps {
  icon: LucideIcon;
  title: string;
  summary: string | false;
  children: ComponentChildren;
}

function Fold({ icon: Icon, title, summary, children }: FoldProps) {
  // The browser cannot point at a wrong field that is folded away.
  const unfold = (event: Event) => (event.currentTarget as HTMLElement).setAttribute("open", "");
  return (
    <details class="fold" onInvalidCapture={unfold}>
      <summary>
        <Icon />
        {title}
        <span class="fold-summary clip">{summary}</span>
      </summary>
      <div class="stack">{children}</div>
    </details>
  );
}

const limitsSummary = ({ startsAt, expiresAt, maxClicks }: Draft) =>
  [
    startsAt && `From ${day(startsAt)}`,
    expiresAt && `Until ${day(expiresAt)}`,
    maxClicks && plural(Number(maxClicks), "click"),
  ]
    .filter(Boolean)
    .join(" · ");

function Limits({ draft, change }: DraftProps) {
  return (
    <div class="columns">
      <MomentField label="Starts" value={draft.startsAt} onMoment={(startsAt) => change({ startsAt })} />
      <MomentField label="Expires" value={draft.expiresAt} onMoment={(expiresAt) => change({ expiresAt })} />
      <TextField
        label="Click limit"
        type="number"
        min={1}
        placeholder="None"
        value={draft.maxClicks}
        onText={(maxClicks) => change({ maxClicks })}
      />
    </div>
  );
}

function Password({ draft, change }: DraftProps) {
  return (
    <>
      <TextField
        label="Password for visitors"
        hint="Visitors type it before they are sent on. It cannot be shown again."
        autocomplete="off"
        placeholder={draft.keepsPassword ? "Unchanged" : "None"}
        value={draft.password}
        onText={(password) => change({ password })}
      />
      {draft.keepsPassword && (
        <button type="button" class="text-button" onClick={() => change({ keepsPassword: false, password: "" })}>
          Remove the password
        </button>
      )}
    </>
  );
}

const serverDefault = ["", "The server's default"] as const;
const redirectTypes: Choices = [
  serverDefault,
  ["302", "302 · Temporary"],
  ["301", "301 · Permanent"],
  ["307", "307 · Temporary, same method"],
  ["308", "308 · Permanent, same method"],
];
const queryChoices: Choices = [serverDefault, ["true", "Pass it on"], ["false", "Drop it"]];

function Redirect({ draft, change }: DraftProps) {
  return (
    <>
      <div class="columns">
        <SelectField
          label="Redirect type"
          hint="Browsers keep a permanent redirect for a while, and those visits are not counted."
          choices={redirectTypes}
          value={draft.redirectType}
          onChoose={(redirectType) => change({ redirectType })}
        />
        <SelectField
          label="A visitor's query"
          hint="What follows a ? in the short link."
          choices={queryChoices}
          value={draft.forwardQuery}
          onChoose={(forwardQuery) => change({ forwardQuery })}
        />
      </div>
      <Checkbox
        label="Pass on a longer path"
        hint="/code/more leads to the destination with /more added."
        checked={draft.forwardPath}
        onCheck={(forwardPath) => change({ forwardPath })}
      />
    </>
  );
}

export function Options({ isNew, ...props }: DraftProps & { isNew: boolean }) {
  const { draft, change } = props;
  return (
    <div class="options">
      {isNew && <AliasField {...props} />}
      <div class="columns">
        <TextField
          label="Title"
          maxLength={1024}
          placeholder="To find it again by"
          value={draft.title}
          onText={(title) => change({ title })}
        />
        <TagsField tags={draft.tags} onChange={(tags) => change({ tags })} />
      </div>
      <TextAreaField
        label="Notes"
        hint="For your team. Visitors never see them."
        rows={3}
        value={draft.notes}
        onText={(notes) => change({ notes })}
      />
      <div class="folds">
        <Fold icon={CalendarClock} title="Dates and click limit" summary={limitsSummary(draft)}>
          <Limits {...props} />
        </Fold>
        <Fold icon={Lock} title="Password" summary={(draft.keepsPassword || draft.password !== "") && "Set"}>
          <Password {...props} />
        </Fold>
        <Fold icon={Megaphone} title="UTM parameters" summary={utmSummary(draft.url)}>
          <UtmBuilder {...props} />
        </Fold>
        <Fold icon={Signpost} title="Rules" summary={draft.rules.length > 0 && plural(draft.rules.length, "rule")}>
          <RulesEditor {...props} />
        </Fold>
        <Fold icon={Split} title="A/B split" summary={draft.split.length > 0 && plural(draft.split.length, "variant")}>
          <SplitEditor {...props} />
        </Fold>
        <Fold icon={CornerUpRight} title="Redirect" summary={draft.redirectType}>
          <Redirect {...props} />
        </Fold>
      </div>
    </div>
  );
}
