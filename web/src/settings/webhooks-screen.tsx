import { Trash2, Webhook as WebhookIcon } from "lucide-preact";
import { apiUrl, post, remove } from "../api/client";
import type { Answer, Webhook, WebhookEvent } from "../api/types";
import { useGet } from "../api/use-load";
import { usePages } from "../api/use-pages";
import { moment } from "../text/dates";
import { count } from "../text/numbers";
import { withScheme } from "../text/urls";
import { Badge } from "../ui/badge";
import { IconButton } from "../ui/button";
import { Checkbox, TextField, verbatim } from "../ui/fields";
import { confirm, FormDialog, type Values } from "../ui/form";
import { Row } from "../ui/paged";
import { Empty } from "../ui/states";
import { AddButton, RecordsPage } from "./records-page";
import { SecretDialog } from "./secret-dialog";

const events: WebhookEvent[] = [
  "link.created",
  "link.updated",
  "link.deleted",
  "link.restored",
  "link.erased",
  "clicks",
];

function NewWebhook({ onAdded }: { onAdded(): void }) {
  const add = async (values: Values) => {
    const chosen = events.filter((event) => values[event]);
    if (chosen.length === 0) throw new Error("Choose at least one event.");
    const { secret } = await post<"addWebhook">(apiUrl("webhooks"), {
      url: withScheme(values.url ?? ""),
      events: chosen,
    });
    onAdded();
    return (
      <SecretDialog
        title="The signing secret"
        about="Any Standard Webhooks library can check deliveries with it."
        secret={secret}
      />
    );
  };
  return (
    <FormDialog title="Add a webhook" submit="Add" onSubmit={add}>
      <TextField
        label="URL"
        name="url"
        {...verbatim}
        inputMode="url"
        placeholder="https://example.com/hooks/linnet"
        required
      />
      <fieldset>
        <legend class="label">Events</legend>
        <div class="columns narrow">
          {events.map((event) => (
            <Checkbox key={event} label={event} name={event} defaultChecked />
          ))}
        </div>
      </fieldset>
    </FormDialog>
  );
}

function QueueBadge({ queue }: { queue: Answer<"getWebhook"> }) {
  if (queue.waiting === 0) return <Badge tone="good">Up to date</Badge>;
  return <Badge tone={queue.last_error ? "bad" : "info"}>{count(queue.waiting)} waiting</Badge>;
}

function WebhookRow({ webhook, onRemoved }: { webhook: Webhook; onRemoved(): void }) {
  const url = apiUrl(`webhooks/${webhook.id}`);
  const queue = useGet<Answer<"getWebhook">>(url).data;
  const drop = () =>
    confirm(
      {
        title: "Remove this webhook?",
        message: `What is still waiting for ${webhook.url} is dropped.`,
        submit: "Remove",
      },
      () => remove(url).then(onRemoved),
    );
  return (
    <Row
      title={
        <>
          {webhook.url}
          {queue && <QueueBadge queue={queue} />}
        </>
      }
      detail={webhook.events.length === events.length ? "All events" : webhook.events.join(", ")}
      actions={<IconButton icon={Trash2} label={`Remove ${webhook.url}`} onClick={drop} />}
    >
      {queue?.last_error && (
        <p class="inset">
          {queue.last_error} {queue.retry_at && <span class="soft">Next attempt: {moment(queue.retry_at)}</span>}
        </p>
      )}
    </Row>
  );
}

export function WebhooksScreen() {
  const pages = usePages<Webhook>(apiUrl("webhooks"));
  const add = <AddButton label="Add a webhook" dialog={<NewWebhook onAdded={pages.reload} />} />;
  const empty = (
    <Empty icon={WebhookIcon} title="No webhooks yet">
      Deliveries are signed, and tried again for about 8 hours.
    </Empty>
  );
  return (
    <RecordsPage
      title="Webhooks"
      about="Tell another system about new links, changes and clicks."
      actions={add}
      pages={pages}
      empty={empty}
    >
      {(webhook) => <WebhookRow key={webhook.id} webhook={webhook} onRemoved={pages.reload} />}
    </RecordsPage>
  );
}
