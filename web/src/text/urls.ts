import type { LinkName } from "../api/types";

/** Adds the `https://` that people leave out. `example.com:8080` has a port, while `tel:8080` has a scheme. */
export function withScheme(typed: string) {
  const text = typed.trim();
  const hasPort = /^([^/:]+\.[^/:]+|localhost):\d+([/?#]|$)/i.test(text);
  if (text === "" || (/^[a-z][a-z\d+.-]*:/i.test(text) && !hasPort)) return text;
  return `https://${text.replace(/^\/\//, "")}`;
}

export const isWebUrl = (url: string) => /^https?:\/\//i.test(url);

export const bare = (url: string) => url.replace(/^https?:\/\//i, "").replace(/^([^/]+)\/$/, "$1");

export function decoded(text: string) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** A short URL as it is read aloud: no scheme, and an alias in its own script. */
export const shortName = (link: Pick<LinkName, "short_url">) => decoded(link.short_url.replace(/^https?:\/\//, ""));

/** A URL may be 16,000 characters long. Its end is kept too, since that is where an edit often is. */
export function abridged(text: string) {
  const characters = [...text];
  return characters.length > 300 ? `${characters.slice(0, 200).join("")}…${characters.slice(-60).join("")}` : text;
}

/** Whether pasted text is an address, with or without its scheme. */
export const looksLikeUrl = (text: string) =>
  /^([a-z][a-z\d+.-]*:\/\/.+|(mailto|tel|sms):\S+|[^\s/:@]+\.[\p{L}-]{2,}(:\d+)?([/?#].*)?)$/iu.test(text);
