import { useState } from "preact/hooks";
import { apiUrl, post } from "../api/client";
import type { Link } from "../api/types";
import { useCreateOnce } from "../compose/create-once";
import { Created } from "../compose/created";
import { UrlBar } from "../compose/url-bar";
import { href } from "../shell/router";
import { useAction } from "../state/use-action";
import { withScheme } from "../text/urls";
import { Problem } from "../ui/states";
import { Gate } from "./gate";
import { useChallenge } from "./use-challenge";

const createLink = (long_url: string, idempotencyKey: string, altcha?: string) =>
  post<"createLink">(
    apiUrl("urls", { workspace: null }),
    { long_url, altcha },
    { credentials: "omit", idempotencyKey },
  );

export function PublicForm() {
  const [url, setUrl] = useState("");
  const [link, setLink] = useState<Link | null>(null);
  const { solving, attempt } = useChallenge("CHALLENGE_REQUIRED");
  const createOnce = useCreateOnce();
  const { run, busy, error } = useAction(async (event: Event) => {
    event.preventDefault();
    const target = withScheme(url);
    const send = (key: string) => attempt((altcha) => createLink(target, key, altcha));
    setLink(await createOnce({ target, isAnonymous: true }, send));
    setUrl("");
  });
  const footer = (
    <>
      <a href={href("sign-in")}>Sign in</a>
      <a href="report" target="_self">
        Report a link
      </a>
    </>
  );
  return (
    <Gate
      title="Shorten a link"
      about="Paste a long address, and get a short one with its QR code."
      wide
      footer={footer}
    >
      <form class="composer" onSubmit={run}>
        <UrlBar value={url} onText={setUrl} busy={busy} />
      </form>
      <Problem error={error} />
      <div role="status">
        {solving && <p class="soft">Your browser is doing a short calculation, which keeps spam away…</p>}
        {link && <Created link={link} />}
      </div>
    </Gate>
  );
}
