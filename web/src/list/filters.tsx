import { Search } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Query } from "../api/client";
import { changeQuery, usePlace } from "../shell/router";
import { useSession } from "../shell/session";
import { useSettled } from "../state/use-settled";
import { useShortcuts } from "../state/use-window-event";
import { statusNames } from "../ui/badge";
import { type Choices, plainChoices, Select, verbatim } from "../ui/fields";

function SearchBox() {
  const q = usePlace().query.q ?? "";
  const [text, setText] = useState(q);
  const settled = useSettled(text);
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (settled !== q) changeQuery({ q: settled });
  }, [settled]);
  useEffect(() => {
    if (q !== settled) setText(q);
  }, [q]);
  useShortcuts({ "/": () => input.current?.select() });
  return (
    <div class="search">
      <Search />
      <input
        ref={input}
        type="search"
        {...verbatim}
        aria-label="Search links"
        placeholder="Search"
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
      <kbd class="pointer-only">/</kbd>
    </div>
  );
}

interface FilterProps {
  name: string;
  label: string;
  none: string;
  choices: Choices;
  /** Writes the choice into the address. */
  change?(changes: Query): void;
}

/** A choice that is kept in the address, as the parameter `name`. */
function Filter({ name, label, none, choices, change = changeQuery }: FilterProps) {
  const value = usePlace().query[name] ?? "";
  const unlisted = value && !choices.some(([choice]) => choice === value) ? plainChoices([value]) : [];
  if (choices.length === 0 && !value) return null;
  return (
    <Select
      class="filter"
      data-set={value !== ""}
      aria-label={label}
      choices={[["", none], ...unlisted, ...choices]}
      value={value}
      onChoose={(choice) => change({ [name]: choice })}
    />
  );
}

export function ScopeFilters({ tags, change }: { tags: string[] } & Pick<FilterProps, "change">) {
  const hosts = useSession().domains.map(({ host }) => host);
  return (
    <>
      <Filter name="tag" label="Tag" none="All tags" choices={plainChoices(tags)} change={change} />
      <Filter
        name="domain"
        label="Domain"
        none="All domains"
        choices={plainChoices(hosts.length > 1 ? hosts : [])}
        change={change}
      />
    </>
  );
}

const orders: Choices = [
  ["oldest", "Oldest first"],
  ["clicks", "Most clicks"],
  ["code", "By code"],
];

export function Filters({ tags }: { tags: string[] }) {
  return (
    <div class="filters">
      <SearchBox />
      <ScopeFilters tags={tags} />
      <Filter name="status" label="Status" none="Any status" choices={Object.entries(statusNames)} />
      <Filter name="sort" label="Order" none="Newest first" choices={orders} />
    </div>
  );
}
