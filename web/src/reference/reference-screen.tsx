import reference from "generated:api-reference";
import { Download, Search, SearchX } from "lucide-preact";
import { useState } from "preact/hooks";
import { changeQuery, usePlace } from "../shell/router";
import { Button } from "../ui/button";
import { download } from "../ui/download";
import { Card, Page } from "../ui/page";
import { Empty } from "../ui/states";
import { CallDetails } from "./call-details";
import { Prose } from "./prose";
import type { Call } from "./reference";

function CallFold({ call }: { call: Call }) {
  const [startsOpen] = useState(usePlace().query.call === call.id);
  const [open, setOpen] = useState(startsOpen);
  const onToggle = (event: Event) => {
    const element = event.currentTarget as HTMLDetailsElement;
    setOpen(element.open);
    if (element.open && startsOpen) element.scrollIntoView({ block: "nearest" });
    changeQuery({ call: element.open ? call.id : null });
  };
  return (
    <details class="fold api-call" open={open} onToggle={onToggle}>
      <summary>
        <span class="method" data-method={call.method}>
          {call.method}
        </span>
        <code>{call.path}</code>
        <span class="fold-summary">{call.summary}</span>
      </summary>
      {open && <CallDetails call={call} />}
    </details>
  );
}

export function ReferenceScreen() {
  const [search, setSearch] = useState("");
  const words = search.toLowerCase().split(/\s+/);
  const matches = ({ method, path, summary }: Call) =>
    words.every((word) => `${method} ${path} ${summary}`.toLowerCase().includes(word));
  const sections = reference.sections
    .map(({ title, calls }) => ({ title, calls: calls.filter(matches) }))
    .filter(({ calls }) => calls.length > 0);
  const file = (
    <Button icon={Download} onClick={() => download("openapi.yaml", "openapi.yaml")}>
      openapi.yaml
    </Button>
  );
  return (
    <Page title="API reference" about="Whatever this app does, a program can do too." actions={file}>
      <div class="search">
        <Search />
        <input
          type="search"
          aria-label="Find a call"
          placeholder="Find a call"
          value={search}
          onInput={(event) => setSearch(event.currentTarget.value)}
        />
      </div>
      {!search && (
        <Card title="Basics">
          <div class="stack prose">
            <Prose text={reference.introduction} />
            <details class="api-nested">
              <summary>Error codes</summary>
              <Prose text={reference.errors} />
            </details>
          </div>
        </Card>
      )}
      {sections.map(({ title, calls }) => (
        <Card key={title} title={title}>
          {calls.map((call) => (
            <CallFold key={call.id} call={call} />
          ))}
        </Card>
      ))}
      {sections.length === 0 && <Empty icon={SearchX} title="No call matches" />}
    </Page>
  );
}
