import { abridged, bare, isWebUrl } from "../text/urls";

/** Other schemes stay text, since a click on one could start a program. */
export function OutsideLink({ url, text = abridged(bare(url)) }: { url: string; text?: string }) {
  if (!isWebUrl(url)) return <span class="outside">{text}</span>;
  return (
    <a class="outside" href={url} title={abridged(url)} target="_blank" rel="noopener noreferrer">
      {text}
    </a>
  );
}
