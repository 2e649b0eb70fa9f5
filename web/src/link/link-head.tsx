import { CornerDownRight, Eraser, Pencil, QrCode, ShieldCheck } from "lucide-preact";
import { isHeld, liftBan } from "../admin/lift-ban";
import { linkUrl, remove } from "../api/client";
import type { Link } from "../api/types";
import { useInterruptedEdit } from "../compose/edit-dialog";
import { useSession } from "../shell/session";
import { useShortcuts } from "../state/use-window-event";
import { day } from "../text/dates";
import { shortName } from "../text/urls";
import { Badge, StatusBadge } from "../ui/badge";
import { Button } from "../ui/button";
import { CopyButton } from "../ui/copy";
import { confirm } from "../ui/form";
import { Menu } from "../ui/menu";
import { OutsideLink } from "../ui/outside-link";
import { useTitle } from "../ui/page";
import { attempt } from "../ui/toast";
import { destinationsOf } from "./destinations";
import { featuresOf } from "./features";
import { changeItems, editLink, showQr } from "./link-actions";
import { LinkDetails } from "./link-details";
import { TagLinks } from "./tag-links";

export function LinkHead({ link, onChanged }: { link: Link; onChanged(): void }) {
  const session = useSession();
  const { can } = session;
  const name = shortName(link);
  useInterruptedEdit();
  useTitle(name);
  useShortcuts({ e: () => can.edit && editLink(link), q: () => showQr(link) });
  const eraseClicks = () =>
    confirm(
      {
        title: "Erase this link's clicks?",
        message: "They leave every figure, the workspace's too. This cannot be undone.",
        submit: "Erase",
      },
      () => remove(linkUrl(link, "/clicks")).then(onChanged),
    );
  const release = () => attempt(liftBan(link.short_url).then(onChanged));
  return (
    <div class="link-head">
      <div class="page-head">
        <div>
          <h1>
            <OutsideLink url={link.short_url} text={name} />
          </h1>
          {link.title && <p class="link-head-title">{link.title}</p>}
          {destinationsOf(link).map((url) => (
            <p key={url} class="link-target">
              <CornerDownRight />
              <OutsideLink url={url} />
            </p>
          ))}
        </div>
        <div class="actions">
          <CopyButton text={link.short_url} look="primary" />
          <Button icon={QrCode} onClick={() => showQr(link)}>
            QR code
          </Button>
          {can.edit && (
            <>
              <Button icon={Pencil} onClick={() => editLink(link)}>
                Edit
              </Button>
              <Menu
                label="More actions"
                items={[
                  can.administer && isHeld(link.status) && { label: "Release", icon: ShieldCheck, run: release },
                  ...changeItems(link, session),
                  can.manage && { label: "Erase clicks", icon: Eraser, danger: true, run: eraseClicks },
                ]}
              />
            </>
          )}
        </div>
      </div>
      <div class="facts">
        <StatusBadge status={link.status} />
        {link.scan_status === "unsafe" && <Badge tone="bad">The threat scan found it unsafe</Badge>}
        {link.tags.length > 0 && <TagLinks tags={link.tags} />}
        <span>Created {day(link.created_at)}</span>
        {featuresOf(link).map(({ icon: Icon, text }) => (
          <span key={text}>
            <Icon />
            {text}
          </span>
        ))}
      </div>
      <LinkDetails link={link} />
      {link.notes && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: long notes scroll, which a keyboard must reach.
        <section class="inset link-notes" aria-label="Notes" tabIndex={0}>
          {link.notes}
        </section>
      )}
    </div>
  );
}
