import { capitalised } from "../../text/names";
import { decoded } from "../../text/urls";
import { TextField, verbatim } from "../../ui/fields";
import { type DraftProps, firstUrl } from "../draft";

const examples = {
  source: "newsletter",
  medium: "email",
  campaign: "spring",
  term: "running shoes",
  content: "header",
};

// By hand, because URLSearchParams would re-encode the rest of the query.
function partsOf(url: string) {
  const [, start = "", query = "", fragment = ""] = /^([^?#]*)(?:\?([^#]*))?(#.*)?$/s.exec(url.trim()) ?? [];
  return { start, pairs: query ? query.split("&") : [], fragment };
}

const isPairOf = (name: string) => (pair: string) => pair.split("=")[0] === `utm_${name}`;

function readUtm(url: string, name: string) {
  const pair = partsOf(url).pairs.find(isPairOf(name)) ?? "";
  return decoded(pair.slice(`utm_${name}=`.length).replaceAll("+", " "));
}

function withUtm(url: string, name: string, value: string) {
  const { start, pairs, fragment } = partsOf(url);
  const at = pairs.findIndex(isPairOf(name));
  pairs.splice(at < 0 ? pairs.length : at, 1, ...(value ? [`utm_${name}=${encodeURIComponent(value)}`] : []));
  return start + (pairs.length > 0 ? `?${pairs.join("&")}` : "") + fragment;
}

export const utmSummary = (url: string) =>
  Object.keys(examples)
    .map((name) => readUtm(url, name))
    .filter(Boolean)
    .join(" · ");

export function UtmBuilder({ draft, change }: DraftProps) {
  const url = firstUrl(draft);
  const set = (name: string, value: string) => {
    const tagged = (address: string) => address.trim() && withUtm(address, name, value);
    const split = draft.split.map((variant) => ({ ...variant, url: tagged(variant.url) }));
    change({ url: tagged(draft.url), split });
  };
  const where = draft.split.length > 0 ? "every variant" : "the destination";
  const hasUrl = url.trim() !== "";
  return (
    <>
      <p class="hint">
        {hasUrl ? `These are written into ${where}, for its own analytics.` : "Give the long URL first."}
      </p>
      <div class="columns narrow">
        {Object.entries(examples).map(([name, example]) => (
          <TextField
            key={name}
            label={capitalised(name)}
            {...verbatim}
            placeholder={example}
            disabled={!hasUrl}
            value={readUtm(url, name)}
            onText={(value) => set(name, value)}
          />
        ))}
      </div>
    </>
  );
}
