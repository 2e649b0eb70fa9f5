import type { ComponentChildren } from "preact";
import { useSession } from "../shell/session";
import { Badge } from "../ui/badge";
import { Copyable } from "../ui/copy";
import { inline, Prose } from "./prose";
import type { Call, Field } from "./reference";

function Fields({ fields }: { fields: Field[] }) {
  if (fields.length === 0) return null;
  return (
    <ul class="api-fields">
      {fields.map((field) => (
        <li key={field.name}>
          <p>
            <strong>{field.name}</strong> <span class="soft">{field.type}</span>{" "}
            {field.required && <Badge>required</Badge>}{" "}
            {field.default !== null && <Badge>default {field.default}</Badge>}
          </p>
          <div class="soft">
            <Prose text={field.description} />
          </div>
          <Nested title={`Fields of ${field.name}`} fields={field.fields} />
        </li>
      ))}
    </ul>
  );
}

function Nested({ title, fields }: { title: string; fields: Field[] }) {
  if (fields.length === 0) return null;
  return (
    <details class="api-nested">
      <summary>{title}</summary>
      <Fields fields={fields} />
    </details>
  );
}

function Part({ title, children }: { title: string; children: ComponentChildren }) {
  return (
    <div>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

function curlOf({ method, path, needs, example }: Call, baseUrl: string) {
  const url = baseUrl + path.slice(1).replace(/\{(\w+)\}/g, (_, name: string) => name.toUpperCase());
  const lines = [
    `curl${method === "GET" ? "" : ` -X ${method}`} ${url}`,
    needs !== "none" && '-H "Authorization: Bearer $KEY"',
    example && `-d '${example.replaceAll("'", "'\\''")}'`,
  ];
  return lines.filter(Boolean).join(" \\\n  ");
}

const needsInWords: Record<string, string> = { none: "It needs no key.", known: "Any key will do." };

export function CallDetails({ call }: { call: Call }) {
  const { site } = useSession();
  return (
    <div class="stack">
      <Prose text={call.description} />
      <p class="soft">{needsInWords[call.needs] ?? inline(`It needs a key with the right \`${call.needs}\`.`)}</p>
      <Copyable label="command" text={curlOf(call, site.base_url.replace(/\/?$/, "/"))} />
      {Object.entries({ Parameters: call.parameters, Body: call.body }).map(
        ([title, fields]) =>
          fields.length > 0 && (
            <Part key={title} title={title}>
              <Fields fields={fields} />
            </Part>
          ),
      )}
      <Part title="Answers">
        <ul class="api-fields">
          {call.answers.map(({ status, description, fields }) => (
            <li key={status}>
              <p>
                <strong>{status}</strong> {inline(description)}
              </p>
              <Nested title="Fields" fields={fields} />
            </li>
          ))}
          {call.errors.length > 0 && (
            <li>
              <p>
                <strong>{call.errors.join(", ")}</strong> An error.
              </p>
            </li>
          )}
        </ul>
      </Part>
    </div>
  );
}
