export function download(source: string | Blob, name = "") {
  const url = typeof source === "string" ? source : URL.createObjectURL(source);
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  if (url !== source) setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
