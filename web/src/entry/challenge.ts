import { sha256 } from "@noble/hashes/sha2";
import { hexToBytes, utf8ToBytes } from "@noble/hashes/utils";
import type { Challenge } from "../api/types";

// A message, unlike a timer, is not slowed down in a tab that is out of sight.
const letThePageDraw = () =>
  new Promise((resume) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = resume;
    port2.postMessage(null);
  });

/** ALTCHA's proof of work. It hashes in script because plain http has no `crypto.subtle`. */
export async function solve({ challenge, maxnumber, salt, signature }: Challenge) {
  const wanted = hexToBytes(challenge);
  for (let number = 0; number <= maxnumber; number++) {
    const hash = sha256(utf8ToBytes(salt + number));
    if (hash.every((byte, at) => byte === wanted[at])) return btoa(JSON.stringify({ salt, signature, number }));
    if (number % 2000 === 0) await letThePageDraw();
  }
  throw new Error("The server's challenge has no answer. Try again.");
}
