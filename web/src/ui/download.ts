// A link to a file fails in silence when the server refuses it. So the app fetches each file itself, and says what
// went wrong. A file that turns out to be large is handed to the browser, which streams it to disk and shows its
// progress and any later failure.

import { asError, hasCode, request } from "../api/client";
import { attempt, whileBusy } from "./toast";

const mostBytesInMemory = 32 << 20;

const follow = (href: string, name: string) =>
  Object.assign(document.createElement("a"), { href, download: name }).click();

/** For a file that the app has made. */
export function saveFile(file: Blob, name: string) {
  const url = URL.createObjectURL(file);
  follow(url, name);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

/** Null if the file is too large to hold. */
async function readFile({ body, headers }: Response) {
  const reader = (body as ReadableStream<Uint8Array<ArrayBuffer>>).getReader();
  const pieces: BlobPart[] = [];
  for (let size = 0; size <= mostBytesInMemory; ) {
    const { value } = await reader.read().catch(() => {
      throw new Error("The connection broke before the file was complete. Try again.");
    });
    if (!value) return new Blob(pieces, { type: headers.get("Content-Type") ?? "" });
    pieces.push(value);
    size += value.length;
  }
  await reader.cancel();
  return null;
}

const givenName = ({ headers }: Response) => /filename="([^"]+)"/.exec(headers.get("Content-Disposition") ?? "")?.[1];

async function fetchFile(url: string, name?: string) {
  try {
    const response = await request(url);
    const file = await readFile(response);
    if (file) saveFile(file, name ?? givenName(response) ?? "");
    else follow(url, name ?? "");
  } catch (failure) {
    const isSignedOut = hasCode(failure, "UNAUTHORIZED");
    const reason = isSignedOut ? "Your session has ended. Sign in, and try again." : asError(failure).message;
    throw new Error(`The download failed. ${reason}`);
  }
}

const underWay = new Set<string>();

/** For a file of the server's. Without a `name`, it gets the one that the server gives it. */
export async function download(url: string, name?: string) {
  if (underWay.has(url)) return;
  underWay.add(url);
  await attempt(whileBusy("Preparing the download…", fetchFile(url, name)));
  underWay.delete(url);
}
