import { SlidersHorizontal } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { apiUrl, post } from "../api/client";
import type { Link } from "../api/types";
import { changeQuery, linkHref, usePlace } from "../shell/router";
import { useSession } from "../shell/session";
import { recall, remember } from "../state/preferences";
import { useAction } from "../state/use-action";
import { withScheme } from "../text/urls";
import { Button } from "../ui/button";
import { Problem } from "../ui/states";
import { Created } from "./created";
import { blankDraft, changedFields, type Draft } from "./draft";
import { Options } from "./options/options";
import { UrlBar } from "./url-bar";

export function Composer({ onCreated }: { onCreated(): void }) {
  const { domains, me } = useSession();
  // A missed code's "Create" arrives with these.
  const { alias = "", on } = usePlace().query;
  const lastDomain = `domain.${me.workspace}`;
  const [draft, setDraft] = useState<Draft>(() => {
    const wanted = on ?? recall(lastDomain);
    return { ...blankDraft, alias, domain: (domains.find(({ host }) => host === wanted) ?? domains[0])?.host ?? "" };
  });
  const [unfolded, setUnfolded] = useState(alias !== "");
  const [created, setCreated] = useState<Link | null>(null);
  useEffect(() => {
    if (alias) changeQuery({ alias: null, on: null });
  }, []);

  const change = (changes: Partial<Draft>) => setDraft((last) => ({ ...last, ...changes }));
  const { run, busy, error } = useAction(async (event: Event) => {
    event.preventDefault();
    const name = { domain: draft.domain, custom_alias: draft.alias.trim() || undefined };
    const long_url = withScheme(draft.url);
    setCreated(await post<"createLink">(apiUrl("urls"), { ...changedFields(blankDraft, draft), ...name, long_url }));
    setDraft({ ...blankDraft, domain: draft.domain });
    setUnfolded(false);
    remember(lastDomain, draft.domain);
    onCreated();
  });
  const optionCount = Object.keys(changedFields(blankDraft, { ...draft, url: "" })).length + (draft.alias ? 1 : 0);

  return (
    <div>
      <form class="composer" aria-label="Shorten a link" onSubmit={run}>
        <UrlBar value={draft.url} onText={(url) => change({ url })} busy={busy}>
          {domains.length > 1 && !unfolded && <span class="soft pointer-only">on {draft.domain}</span>}
          <Button look="quiet" icon={SlidersHorizontal} aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
            <span class="wide-only">Options</span>
            {optionCount > 0 && <span class="counter">{optionCount}</span>}
          </Button>
        </UrlBar>
        <Problem error={error} />
        {unfolded && (
          <>
            <Options draft={draft} change={change} isNew />
            <div class="form-end">
              <Button type="submit" look="primary" busy={busy}>
                Create the link
              </Button>
            </div>
          </>
        )}
      </form>
      <div role="status">
        {created && <Created link={created} statsHref={linkHref(created)} onClose={() => setCreated(null)} />}
      </div>
    </div>
  );
}
