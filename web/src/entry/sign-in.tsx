import { apiUrl, post } from "../api/client";
import { href } from "../shell/router";
import { TextField } from "../ui/fields";
import { Form, type Values } from "../ui/form";
import type { EntryProps } from "./entry";
import { Gate } from "./gate";
import { useChallenge } from "./use-challenge";

export function SignIn({ site, onSignedIn }: EntryProps) {
  const { solving, attempt } = useChallenge("RATE_LIMITED");
  const signIn = async ({ email = "", password = "" }: Values) => {
    await attempt((altcha) =>
      post<"signIn">(apiUrl("sessions", { workspace: null }), { email, password, cookie: true, altcha }),
    );
    onSignedIn();
  };
  return (
    <Gate
      title="Sign in"
      about="Welcome back to your links."
      footer={site.anonymous && <a href={href("")}>Shorten without an account</a>}
    >
      {site.oidc && (
        <>
          <a class="button" href="oidc/start" target="_self">
            Continue with {site.oidc.name}
          </a>
          <p class="divider">or</p>
        </>
      )}
      <Form submit="Sign in" onSubmit={signIn}>
        <TextField
          label="Email"
          name="email"
          inputMode="email"
          autocapitalize="off"
          autocomplete="username"
          required
          autofocus
        />
        <TextField label="Password" name="password" type="password" autocomplete="current-password" required />
      </Form>
      <div>
        <p class="hint">Forgot your password? An admin can set a new one.</p>
        <p class="hint" role="status">
          {solving && "There have been many wrong passwords, so your browser is doing a short calculation…"}
        </p>
      </div>
    </Gate>
  );
}
