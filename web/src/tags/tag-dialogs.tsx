import { useState } from "preact/hooks";
import { apiUrl, call } from "../api/client";
import type { Answer, TagCount } from "../api/types";
import { Progress, tellOutcome } from "../list/bulk/outcome";
import { nothingYet, type Outcome } from "../list/bulk/run-edit";
import { announceLinksChanged } from "../state/link-changes";
import { plural } from "../text/numbers";
import { TextField, verbatim } from "../ui/fields";
import { FormDialog, staysOpen, type Values } from "../ui/form";
import { changeTag } from "./change-tag";

/** As the server compares tags. The way through upper case makes “ß” and “ss” the same. */
const folded = (tag: string) => tag.toLowerCase().toUpperCase().normalize();
const isSame = (one: string, other: string) => folded(one) === folded(other);

function useTagChange({ tag, links }: TagCount) {
  const [soFar, setSoFar] = useState<Outcome>();
  const run = async (name: string | null, done: string, form: HTMLFormElement) => {
    setSoFar(nothingYet);
    try {
      tellOutcome(await changeTag(tag, name, { onProgress: setSoFar }), done, { form });
      return staysOpen;
    } finally {
      setSoFar(undefined);
      announceLinksChanged();
    }
  };
  // Deleted links are changed too, though they are not in the tag's count.
  return { run, progress: soFar && <Progress soFar={soFar} total={Math.max(links, soFar.matched)} /> };
}

export function RenameDialog({ entry, all }: { entry: TagCount; all: TagCount[] }) {
  const { tag } = entry;
  const [typed, setTyped] = useState(tag);
  const [known, setKnown] = useState(all);
  const { run, progress } = useTagChange(entry);
  const name = typed.trim();
  const namesakeIn = (tags: TagCount[]) => tags.find((other) => isSame(other.tag, name) && !isSame(other.tag, tag));
  const namesake = namesakeIn(known);

  const save = async (_: Values, form: HTMLFormElement) => {
    if (name === "") throw new Error("Give the tag a name.");
    if (namesake) return run(namesake.tag, `Merged “${tag}” into “${namesake.tag}” on`, form);
    // A merge cannot be undone, so it must not come as a surprise.
    const { items } = await call<Answer<"listTags">>(apiUrl("tags"));
    setKnown(items);
    if (namesakeIn(items)) throw new Error(`Somebody has just used “${name}”. Merge the two, or choose another name.`);
    return run(name, `Renamed “${tag}” to “${name}” on`, form);
  };
  const hint = namesake
    ? `“${namesake.tag}” is already on ${plural(namesake.links, "link")}. The two become one tag, which cannot be undone.`
    : "To merge it into another tag, give that one's name.";
  return (
    <FormDialog title={`Rename “${tag}”`} submit={namesake ? "Merge" : "Rename"} onSubmit={save}>
      <TextField label="New name" hint={hint} {...verbatim} list="tag-names" required value={typed} onText={setTyped} />
      <datalist id="tag-names">
        {known.map((other) => other.tag !== tag && <option key={other.tag} value={other.tag} />)}
      </datalist>
      {progress}
    </FormDialog>
  );
}

export function DeleteDialog({ entry }: { entry: TagCount }) {
  const { tag, links } = entry;
  const { run, progress } = useTagChange(entry);
  return (
    <FormDialog
      title={`Delete the tag “${tag}”?`}
      submit="Delete the tag"
      danger
      onSubmit={(_, form) => run(null, `Took “${tag}” off`, form)}
    >
      <p class="soft">
        It is taken off {plural(links, "link")}, and off any deleted ones. The links stay. This cannot be undone.
      </p>
      {progress}
    </FormDialog>
  );
}
