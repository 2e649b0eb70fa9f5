import { apiUrl } from "../api/client";
import type { Answer } from "../api/types";
import { useGet } from "../api/use-load";
import { ChipsField } from "../ui/chips-field";

export function useTags() {
  const { data, reload } = useGet<Answer<"listTags">>(apiUrl("tags"));
  return { names: data?.items.map(({ tag }) => tag) ?? [], areKnown: data !== undefined, reload };
}

export function TagsField({ tags, onChange }: { tags: string[]; onChange(tags: string[]): void }) {
  return (
    <ChipsField
      label="Tags"
      placeholder="Type a tag and press Enter"
      values={tags}
      suggestions={useTags().names}
      onChange={onChange}
    />
  );
}
