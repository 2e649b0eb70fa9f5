import { useState } from "preact/hooks";
import type { Site } from "../api/types";
import { usePlace } from "../shell/router";
import { renewProviderSession } from "./provider";
import { PublicForm } from "./public-form";
import { Setup } from "./setup";
import { SignIn } from "./sign-in";
import { Splash } from "./starting";

export interface EntryProps {
  site: Site;
  onSignedIn(): void;
}

/** What a visitor with no session sees. The address stays, so that signing in leads to the page they asked for. */
export function Entry({ hadSession, ...props }: EntryProps & { hadSession: boolean }) {
  const { path } = usePlace();
  const [isLeaving] = useState(() => props.site.oidc !== null && renewProviderSession());
  if (isLeaving) return <Splash />;
  if (path === "" && props.site.anonymous) return <PublicForm />;
  return props.site.needs_setup && !hadSession && path !== "sign-in" ? <Setup {...props} /> : <SignIn {...props} />;
}
