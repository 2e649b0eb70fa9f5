import { SlidersHorizontal } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { apiUrl, post } from "../api/client";
import type { Link } from "../api/types";
import { changeQuery, linkHref, usePlace } from "../shell/router";
import { useSession } from "../shell/session";
import { useAction } from "../state/use-action";
import { Button } from "../ui/button";
import { Problem } from "../ui/states";
import { Created } from "./created";
import { blankDraft, changedFields, type Draft } from "./draft";
import { Options } from "./options/options";
import { UrlBar } from "./url-bar";

export function Composer({ onCreated }: { onCreated(): void }) {
  const { domains } = useSession();
  // A missed code's "Create" arrives with these.
  const { alias = "", on } = usePlace().query;
  const [draft, setDraft] = useState<Draft>({ ...blankDraft, alias, domain: on ?? domains[0]?.host ?? "" });
  const [unfolded, setUnfolded] = useState(alias !== "");
  const [created, setCreated] = useState<Link | null>(null);
  useEffect(() => {
    if (alias) changeQuery({ alias: null, on: null });
  }, []);

  const change = (changes: Partial<Draft>) => setDraft((last) => ({ ...last, ...changes }));
  const { run, busy, error } = useAction(async (event: Event) => {
    event.preventDefault();
    const name = { domain: draft.domain, custom_alias: draft.alias.trim() || undefined };
    setCreated(await post<Link>(apiUrl("urls"), { ...changedFields(blankDraft, draft), ...name }));
    setDraft({ ...blankDraft, domain: draft.domain });
    setUnfolded(false);
    onCreated();
  });
  const optionCount = Object.keys(changedFields(blankDraft, { ...draft, url: "" })).length + (draft.alias ? 1 : 0);

  return (
    <div>
      <form class="composer" aria-label="Shorten a link" onSubmit={run}>
        <UrlBar value={draft.url} onText={(url) => change({ url })} busy={busy}>
          <Button look="quiet" icon={SlidersHorizontal} aria-expanded={unfolded} onClick={() => setUnfolded(!unfolded)}>
            <span class="wide-only">Options</span>
            {optionCount > 0 && <span class="counter">{optionCount}</span>}
          </Button>
        </UrlBar>
        <Problem error={error} />
        {unfolded && <Options draft={draft} change={change} isNew />}
      </form>
      <div role="status">
        {created && <Created link={created} statsHref={linkHref(created)} onClose={() => setCreated(null)} />}
      </div>
    </div>
  );
}
