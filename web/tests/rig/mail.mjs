import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort, isListening } from "./server.mjs";

const endOfMessage = "------------ END MESSAGE ------------";

/** The message that aiosmtpd printed, with its body's transfer encoding undone. */
function decoded(message) {
  const bodyStart = message.indexOf("\n\n", message.search(/^To:/m));
  const [head, body] = [message.slice(0, bodyStart), message.slice(bodyStart)];
  if (/^Content-Transfer-Encoding: base64/im.test(head)) return { head, body: Buffer.from(body, "base64").toString() };
  if (!/^Content-Transfer-Encoding: quoted-printable/im.test(head)) return { head, body };
  const letterOf = (_, hex) => String.fromCharCode(Number.parseInt(hex, 16));
  return { head, body: body.replaceAll("=\n", "").replace(/=([0-9A-F]{2})/g, letterOf) };
}

/** A real SMTP server on loopback: aiosmtpd, which prints what it gets. */
export async function startMailServer() {
  const port = await freePort();
  const child = spawn("/usr/bin/python3", ["-u", "-m", "aiosmtpd", "--nosetuid", "--listen", `127.0.0.1:${port}`], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const unread = [];
  const arrivals = new EventEmitter();
  let printed = "";
  child.stdout.setEncoding("utf8").on("data", (text) => {
    const messages = (printed + text).split(endOfMessage);
    printed = messages.pop();
    unread.push(...messages.map(decoded));
    arrivals.emit("mail");
  });
  while (!(await isListening(port))) {
    if (child.exitCode !== null) throw new Error("Install aiosmtpd for /usr/bin/python3.");
    await sleep(50);
  }
  return {
    settings: { "mail.url": `smtp://127.0.0.1:${port}`, "mail.from": "Linnet <linnet@example.com>" },

    /** Waits for a mail to `address` with a link to the page `/app/<page>`, and gives that link. */
    async linkTo(address, page) {
      const link = new RegExp(`http\\S+/app/${page}\\S+`);
      const signal = AbortSignal.timeout(30_000);
      for (;;) {
        const at = unread.findIndex(({ head, body }) => head.includes(address) && link.test(body));
        if (at >= 0) return link.exec(unread.splice(at, 1)[0].body)[0];
        await once(arrivals, "mail", { signal });
      }
    },
    async stop() {
      child.kill("SIGKILL");
      await exited;
    },
  };
}
