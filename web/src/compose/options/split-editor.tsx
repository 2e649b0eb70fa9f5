import { Plus, Trash2 } from "lucide-preact";
import { share } from "../../text/numbers";
import { Button, IconButton } from "../../ui/button";
import { TextField, verbatim } from "../../ui/fields";
import { type DraftProps, nextKey, type VariantDraft } from "../draft";

export function SplitEditor({ draft: { split, url }, change }: DraftProps) {
  const total = split.reduce((sum, { weight }) => sum + Number(weight), 0);
  const edit = (variant: VariantDraft, changes: Partial<VariantDraft>) =>
    change({ split: split.map((other) => (other === variant ? { ...variant, ...changes } : other)) });
  const add = () => {
    // A split takes the destination's place, so the destination becomes its first variant.
    const kept = split.length > 0 ? split : [{ key: 0, url, weight: "50" }];
    change({ split: [...kept, { key: nextKey(kept), url: "", weight: "50" }] });
  };
  const remove = (variant: VariantDraft) => {
    const left = split.filter((other) => other !== variant);
    // One variant is no split. It becomes the destination.
    change(left.length > 1 ? { split: left } : { split: [], url: left[0]?.url.trim() || variant.url || url });
  };
  return (
    <>
      <p class="hint">
        Share visitors between destinations, by weight. Each visitor keeps theirs. When one is left, all go there.
      </p>
      {split.map((variant, at) => (
        <div key={variant.key} class="variant">
          <TextField
            label={`Variant ${at + 1}`}
            {...verbatim}
            inputMode="url"
            required
            value={variant.url}
            onText={(text) => edit(variant, { url: text })}
          />
          <TextField
            label="Weight"
            type="number"
            min={0}
            max={1_000_000}
            required
            value={variant.weight}
            onText={(weight) => edit(variant, { weight })}
          />
          <span class="soft">{share(Number(variant.weight), total)}</span>
          <IconButton icon={Trash2} label={`Remove variant ${at + 1}`} onClick={() => remove(variant)} />
        </div>
      ))}
      <Button icon={Plus} onClick={add}>
        Add a variant
      </Button>
    </>
  );
}
