import { Download } from "lucide-preact";
import { useMemo } from "preact/hooks";
import type { LinkName } from "../api/types";
import { shortName } from "../text/urls";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { saveFile } from "../ui/download";
import { attempt } from "../ui/toast";
import { type Drawing, drawQr, pngFile, svgFile } from "./drawing";

export function QrPicture({ drawing: { size, path }, label }: { drawing: Drawing; label: string }) {
  return (
    <svg class="qr" viewBox={`0 0 ${size} ${size}`} role="img" aria-label={label}>
      <path d={path} />
    </svg>
  );
}

export function QrCode({ link }: { link: LinkName }) {
  const drawing = useMemo(() => drawQr(link.short_url), [link.short_url]);
  return <QrPicture drawing={drawing} label={`QR code of ${shortName(link)}`} />;
}

export function QrDownloads({ link }: { link: LinkName }) {
  const save = async (format: string) => {
    const file = await (format === "PNG" ? pngFile : svgFile)(drawQr(link.short_url));
    saveFile(file, `${link.short_code}.${format.toLowerCase()}`);
  };
  return (
    <>
      {["PNG", "SVG"].map((format) => (
        <Button
          key={format}
          icon={Download}
          aria-label={`Download the QR code as ${format}`}
          onClick={() => attempt(save(format))}
        >
          {format}
        </Button>
      ))}
    </>
  );
}

export function QrDialog({ link }: { link: LinkName }) {
  return (
    <Dialog title="QR code">
      <div class="qr-sheet">
        <QrCode link={link} />
        <strong>{shortName(link)}</strong>
        <p class="hint">Scans show in the stats with the source “qr”.</p>
        <div class="actions">
          <QrDownloads link={link} />
        </div>
      </div>
    </Dialog>
  );
}
