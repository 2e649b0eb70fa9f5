import { useState } from "preact/hooks";
import { apiUrl, call, hasCode, post } from "../api/client";
import type { Link } from "../api/types";
import { Created } from "../compose/created";
import { UrlBar } from "../compose/url-bar";
import { href } from "../shell/router";
import { useAction } from "../state/use-action";
import { withScheme } from "../text/urls";
import { Problem } from "../ui/states";
import type { Challenge } from "./challenge";
import { Gate } from "./gate";

const anonymously = { credentials: "omit" } as const;

async function createLink(long_url: string, onChallenge: () => void) {
  const create = (altcha?: string) =>
    post<Link>(apiUrl("urls", { workspace: null }), { long_url, altcha }, anonymously);
  try {
    return await create();
  } catch (failure) {
    if (!hasCode(failure, "CHALLENGE_REQUIRED")) throw failure;
    onChallenge();
    const { solve } = await import("./challenge");
    return create(await solve(await call<Challenge>(apiUrl("challenge", { workspace: null }), anonymously)));
  }
}

export function PublicForm() {
  const [url, setUrl] = useState("");
  const [link, setLink] = useState<Link | null>(null);
  const [solving, setSolving] = useState(false);
  const { run, busy, error } = useAction(async (event: Event) => {
    event.preventDefault();
    setLink(await createLink(withScheme(url), () => setSolving(true)).finally(() => setSolving(false)));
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
