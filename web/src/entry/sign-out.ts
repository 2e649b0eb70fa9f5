import { ownUrl, remove } from "../api/client";
import { forgetDrafts } from "../compose/stored-drafts";
import { href } from "../shell/router";
import { forgetProviderSession } from "./provider";

/** Loads the page anew, so that nothing of one user is left for the next. */
async function signOutAnd(load: () => void) {
  forgetProviderSession();
  forgetDrafts();
  await remove(ownUrl("sessions/current"));
  load();
}

export const signOut = () => signOutAnd(() => location.assign(href("sign-in", { workspace: null })));

/** Stays at the same address, for somebody else to sign in there. */
export const switchAccount = () => signOutAnd(() => location.reload());
