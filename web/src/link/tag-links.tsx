import { href } from "../shell/router";

export function TagLinks({ tags, most = tags.length }: { tags: string[]; most?: number }) {
  const rest = tags.slice(most);
  return (
    <span class="tags">
      {tags.slice(0, most).map((tag) => (
        <a key={tag} class="tag" href={href("", { tag })}>
          <span class="clip">{tag}</span>
        </a>
      ))}
      {rest.length > 0 && (
        <span class="tag" title={rest.join(", ")}>
          +{rest.length}
        </span>
      )}
    </span>
  );
}
