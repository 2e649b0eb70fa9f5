import { useState } from "preact/hooks";
import { apiUrl, call, hasCode } from "../api/client";
import type { Challenge, ErrorCode } from "../api/types";

async function solveNewChallenge() {
  const { solve } = await import("./challenge");
  return solve(await call<Challenge>(apiUrl("challenge", { workspace: null }), { credentials: "omit" }));
}

/** `attempt` makes a call. If that is refused with the code `refusal`, it makes it once more, with a solved challenge. */
export function useChallenge(refusal: ErrorCode) {
  const [solving, setSolving] = useState(false);
  async function attempt<T>(send: (altcha?: string) => Promise<T>) {
    try {
      return await send();
    } catch (failure) {
      if (!hasCode(failure, refusal)) throw failure;
      setSolving(true);
      return await send(await solveNewChallenge());
    } finally {
      setSolving(false);
    }
  }
  return { solving, attempt };
}
