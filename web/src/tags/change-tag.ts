import { apiUrl, asError, patch, remove } from "../api/client";
import { followEdit, isInDoubt, nothingYet, type Outcome, type RunOptions, runEdit } from "../list/bulk/run-edit";

/** Renames the tag on every link, or with a `name` of null takes it off. Throws only if nothing has changed. */
export async function changeTag(tag: string, name: string | null, options: RunOptions): Promise<Outcome> {
  // A browser takes these out of a path, however they are escaped.
  if (tag === "." || tag === "..") {
    const changes = { remove_tags: [tag], add_tags: name === null ? [] : [name] };
    return runEdit({ filter: { tag } }, { request: { changes } }, options);
  }
  const url = apiUrl(`tags/${encodeURIComponent(tag)}`);
  const started =
    name === null
      ? remove<"deleteTag", 202>(url, undefined, { respondAsync: true })
      : patch<"renameTag", 202>(url, { name }, { respondAsync: true });
  try {
    return await followEdit((await started).id, options);
  } catch (failure) {
    if (!isInDoubt(failure)) throw failure;
    return { ...nothingYet, interruption: asError(failure) };
  }
}
