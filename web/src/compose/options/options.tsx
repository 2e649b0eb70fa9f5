import {
  CalendarClock,
  CornerUpRight,
  Fingerprint,
  Lock,
  type LucideIcon,
  Megaphone,
  Signpost,
  Split,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Link } from "../../api/types";
import { redirectNames } from "../../link/field-words";
import { day, timeZone } from "../../text/dates";
import { plural } from "../../text/numbers";
import { Checkbox, type Choices, SelectField, TextAreaField, TextField, verbatim } from "../../ui/fields";
import { MomentField } from "../../ui/moment-field";
import { type Draft, type DraftProps, firstUrl } from "../draft";
import { TagsField } from "../tags-field";
import { NamesField } from "./names-field";
import { RulesEditor } from "./rules-editor";
import { SplitEditor } from "./split-editor";
import { UtmBuilder, utmSummary } from "./utm-builder";

interface FoldProps {
  icon: LucideIcon;
  title: string;
  summary: string | false;
  startsOpen?: boolean;
  children: ComponentChildren;
}

function Fold({ icon: Icon, title, summary, startsOpen, children }: FoldProps) {
  const [open] = useState(startsOpen);
  // The browser cannot point at a wrong field that is folded away.
  const unfold = (event: Event) => (event.currentTarget as HTMLElement).setAttribute("open", "");
  return (
    <details class="fold" open={open} onInvalidCapture={unfold}>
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
    <>
      <p class="hint">Times are in your time zone, {timeZone.replaceAll("_", " ")}.</p>
      <div class="columns wide">
        <MomentField label="Starts" value={draft.startsAt} onMoment={(startsAt) => change({ startsAt })} />
        <MomentField label="Expires" endOfDay value={draft.expiresAt} onMoment={(expiresAt) => change({ expiresAt })} />
        <TextField
          label="Click limit"
          type="number"
          min={1}
          placeholder="None"
          value={draft.maxClicks}
          onText={(maxClicks) => change({ maxClicks })}
        />
        <TextField
          label="After it expires, go to"
          hint="Also once the click limit is reached."
          {...verbatim}
          inputMode="url"
          placeholder="The usual page"
          value={draft.expiredUrl}
          onText={(expiredUrl) => change({ expiredUrl })}
        />
      </div>
    </>
  );
}

function Password({ draft, change }: DraftProps) {
  return (
    <>
      <TextField
        label="Password for visitors"
        hint={
          draft.lostPassword
            ? "Passwords are not kept with a draft. Type it again."
            : "Visitors type it before they are sent on. It cannot be shown again."
        }
        required={draft.lostPassword}
        autocomplete="off"
        placeholder={draft.keepsPassword ? "Unchanged" : "None"}
        value={draft.password}
        onText={(password) => change({ password })}
      />
      {draft.lostPassword && (
        <button type="button" class="text-button" onClick={() => change({ lostPassword: false, password: "" })}>
          {draft.keepsPassword ? "Keep the old password" : "Go on without a password"}
        </button>
      )}
      {draft.keepsPassword && !draft.lostPassword && (
        <button type="button" class="text-button" onClick={() => change({ keepsPassword: false, password: "" })}>
          Remove the password
        </button>
      )}
    </>
  );
}

const serverDefault = ["", "The server's default"] as const;
const redirectTypes: Choices = [serverDefault, ...Object.entries(redirectNames)];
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

interface OptionsProps extends DraftProps {
  /** The one that is being edited, if any. */
  link?: Link;
  /** Fields that come first. */
  children?: ComponentChildren;
}

export function Options({ link, children, ...props }: OptionsProps) {
  const { draft, change } = props;
  return (
    <div class="options">
      {children}
      <NamesField {...props} saved={link?.aliases ?? []} />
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
        <Fold
          icon={Lock}
          title="Password"
          startsOpen={draft.lostPassword}
          summary={(draft.keepsPassword || draft.password !== "") && "Set"}
        >
          <Password {...props} />
        </Fold>
        <Fold icon={Megaphone} title="UTM parameters" summary={utmSummary(firstUrl(draft))}>
          <UtmBuilder {...props} />
        </Fold>
        <Fold icon={Signpost} title="Rules" summary={draft.rules.length > 0 && plural(draft.rules.length, "rule")}>
          <RulesEditor {...props} />
        </Fold>
        <Fold
          icon={Split}
          title="A/B split"
          startsOpen={draft.split.length > 0}
          summary={draft.split.length > 0 && plural(draft.split.length, "variant")}
        >
          <SplitEditor {...props} />
        </Fold>
        <Fold icon={CornerUpRight} title="Redirect" summary={draft.redirectType}>
          <Redirect {...props} />
        </Fold>
        <Fold icon={Fingerprint} title="External ID" summary={draft.externalId}>
          <TextField
            label="External ID"
            hint="What another system of yours calls this link, such as an order number. No two links can share one."
            {...verbatim}
            value={draft.externalId}
            onText={(externalId) => change({ externalId })}
          />
        </Fold>
      </div>
    </div>
  );
}
