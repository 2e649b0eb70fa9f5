import { ArchiveRestore, SlidersHorizontal } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { apiUrl, hasCode, post } from "../api/client";
import type { Link } from "../api/types";
import { changeQuery, usePlace } from "../shell/router";
import { type Session, useSession } from "../shell/session";
import { recall, remember } from "../state/preferences";
import { useAction } from "../state/use-action";
import { withScheme } from "../text/urls";
import { Button } from "../ui/button";
import { Problem } from "../ui/states";
import { useCreateOnce } from "./create-once";
import { blankDraft, changedFields, type Draft, firstUrl, type Name, withFirstUrl } from "./draft";
import { useInterruptedEdit } from "./edit-dialog";
import { FollowedCard } from "./followed-card";
import { AliasField } from "./options/alias-field";
import { Options } from "./options/options";
import { restoreAlias } from "./restore-alias";
import { storeDraft, storedDraft } from "./stored-drafts";
import { refuseWrongTimes } from "./time-checks";
import { UrlBar } from "./url-bar";

const lastDomainNote = (me: Session["me"]) => `domain.${me.workspace}`;

function countOptions(draft: Draft) {
  const fields = Object.keys(changedFields(blankDraft, draft)).filter((name) => name !== "long_url");
  return fields.length + (draft.alias ? 1 : 0) + (draft.lostPassword && !draft.password ? 1 : 0);
}

/** The first of `wanted` that the workspace has, or else the one that a new link usually goes on. */
function usualDomain({ me, domains }: Session, ...wanted: (string | undefined)[]) {
  const hosts = domains.map(({ host }) => host);
  const choices = [...wanted, me.default_domain, recall(lastDomainNote(me)), hosts[0]];
  return choices.find((host) => host && hosts.includes(host)) ?? "";
}

/** The draft that the form starts with. A missed code's "Create" arrives with `alias` and `on`. */
function firstDraft(session: Session, { alias, on }: Record<string, string | undefined>): Draft {
  const stored = storedDraft(session.me, "create")?.draft;
  return { ...blankDraft, ...stored, ...(alias && { alias }), domain: usualDomain(session, on, stored?.domain) };
}

export function Composer({ onCreated }: { onCreated(): void }) {
  const session = useSession();
  const { domains, me } = session;
  const { query } = usePlace();
  const [draft, setDraft] = useState(() => firstDraft(session, query));
  const [unanswered, setUnanswered] = useState(() => storedDraft(me, "create")?.unanswered ?? null);
  const optionCount = countOptions(draft);
  // Options that were opened stay in the form when closed, so that the browser still checks what is half typed there.
  const [options, setOptions] = useState<"unused" | "open" | "closed">(optionCount > 0 ? "open" : "unused");
  const [created, setCreated] = useState<Link | null>(null);
  const lastTried = useRef<Name>(draft);
  const createOnce = useCreateOnce(unanswered, setUnanswered);
  useInterruptedEdit();
  useEffect(() => {
    if (query.alias) changeQuery({ alias: null, on: null });
  }, []);
  useLayoutEffect(() => {
    // A domain that the user did not choose is left out, so that the draft follows a new default. A retry needs it.
    const isUsual = !unanswered && draft.domain === usualDomain(session);
    const kept = isUsual ? { ...draft, domain: "" } : draft;
    storeDraft(me, "create", draft.url || optionCount > 0 ? { draft: kept, unanswered } : null);
  }, [draft, unanswered]);

  const change = (changes: Partial<Draft>) => setDraft((last) => ({ ...last, ...changes }));
  const create = async () => {
    refuseWrongTimes(blankDraft, draft);
    lastTried.current = draft;
    const long_url = withScheme(firstUrl(draft));
    const name = { domain: draft.domain, custom_alias: draft.alias.trim() || undefined };
    const body = { ...changedFields(blankDraft, draft), ...name, long_url };
    const link = await createOnce({ target: long_url, password: draft.password }, (idempotencyKey) =>
      post<"createLink">(apiUrl("urls"), body, { idempotencyKey }),
    );
    // The user may have left this screen meanwhile, and then nothing else would forget it.
    storeDraft(me, "create", null);
    setCreated(link);
    setDraft({ ...blankDraft, domain: draft.domain });
    setOptions("unused");
    remember(lastDomainNote(me), draft.domain === me.default_domain ? null : draft.domain);
    onCreated();
  };
  const restore = async (name: Name) => {
    setCreated(await restoreAlias(name));
    change({ alias: "" });
    setOptions("closed");
  };
  const { run, busy, error } = useAction((work: () => Promise<void>) => work());

  const onSubmit = (event: Event) => {
    event.preventDefault();
    run(create);
  };
  // The browser cannot point at a wrong field that is hidden, and it does not wait for the next render.
  const reveal = (event: Event) => {
    (event.currentTarget as HTMLElement).hidden = false;
    setOptions("open");
  };
  const isOpen = options === "open";
  return (
    <div>
      <form class="composer" aria-label="Shorten a link" onSubmit={onSubmit}>
        <UrlBar value={firstUrl(draft)} onText={(url) => change(withFirstUrl(draft, url))} busy={busy}>
          {domains.length > 1 && !isOpen && <span class="soft pointer-only">on {draft.domain}</span>}
          <Button
            look="quiet"
            icon={SlidersHorizontal}
            aria-expanded={isOpen}
            onClick={() => setOptions(isOpen ? "closed" : "open")}
          >
            <span class="wide-only">Options</span>
            {optionCount > 0 && <span class="counter">{optionCount}</span>}
          </Button>
        </UrlBar>
        <Problem error={error}>
          {hasCode(error, "ALIAS_TAKEN") && error.restorable && (
            <Button icon={ArchiveRestore} onClick={() => run(() => restore(lastTried.current))}>
              Restore
            </Button>
          )}
        </Problem>
        {options !== "unused" && (
          <div class="composer-options" hidden={!isOpen} onInvalidCapture={reveal}>
            <Options draft={draft} change={change}>
              <AliasField draft={draft} change={change} onRestore={() => run(() => restore(draft))} />
            </Options>
            <div class="form-end">
              <Button type="submit" look="primary" busy={busy}>
                Create the link
              </Button>
            </div>
          </div>
        )}
      </form>
      <div role="status">
        {created && (
          <FollowedCard key={created.short_url + created.etag} created={created} onClose={() => setCreated(null)} />
        )}
      </div>
    </div>
  );
}
