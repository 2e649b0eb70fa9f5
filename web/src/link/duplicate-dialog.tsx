import { useState } from "preact/hooks";
import { linkUrl, post } from "../api/client";
import type { Link } from "../api/types";
import { useCreateOnce } from "../compose/create-once";
import { Created } from "../compose/created";
import { AliasField } from "../compose/options/alias-field";
import { linkHref } from "../shell/router";
import { announceLinksChanged } from "../state/link-changes";
import { shortName, withScheme } from "../text/urls";
import { Dialog } from "../ui/dialog";
import { TextField, verbatim } from "../ui/fields";
import { FormDialog } from "../ui/form";

export function DuplicateDialog({ link }: { link: Link }) {
  const [draft, setDraft] = useState({ domain: link.domain, alias: "", url: link.long_url, title: link.title ?? "" });
  const change = (changes: Partial<typeof draft>) => setDraft((last) => ({ ...last, ...changes }));
  const hasExpired = link.expires_at !== null && Date.parse(link.expires_at) <= Date.now();
  const createOnce = useCreateOnce();
  const duplicate = async () => {
    const target = withScheme(draft.url);
    const body = {
      domain: draft.domain,
      custom_alias: draft.alias.trim() || undefined,
      long_url: target,
      title: draft.title.trim() || null,
    };
    const copy = await createOnce({ target }, (idempotencyKey) =>
      post<"duplicateLink">(linkUrl(link, "/duplicate"), body, { idempotencyKey }),
    );
    announceLinksChanged([copy]);
    return (
      <Dialog title="Your new link" wide>
        <Created link={copy} statsHref={linkHref(copy)} />
      </Dialog>
    );
  };
  return (
    <FormDialog title={`Duplicate ${shortName(link)}`} wide submit="Duplicate" onSubmit={duplicate}>
      <p class="soft">
        The new link gets this one's tags, notes and options{link.has_password && ", and its password"}. It does not get
        its clicks, other names or external ID{hasExpired && ", nor the expiry that has passed"}.
      </p>
      {link.split.length === 0 && (
        <TextField
          label="Destination"
          {...verbatim}
          inputMode="url"
          required
          value={draft.url}
          onText={(url) => change({ url })}
        />
      )}
      <AliasField draft={draft} change={change} />
      <TextField label="Title" maxLength={1024} value={draft.title} onText={(title) => change({ title })} />
    </FormDialog>
  );
}
