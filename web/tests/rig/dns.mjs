import { spawn } from "node:child_process";
import { Resolver } from "node:dns/promises";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "./server.mjs";

/** A real name server that asks no other: dnsmasq. The server fetches from what it names, so name only loopback. */
export async function startDns() {
  const folder = await mkdtemp(path.join(tmpdir(), "linnet-dns-"));
  const file = path.join(folder, "hosts");
  await writeFile(file, "");
  const port = await freePort();
  const alone = ["--no-daemon", "--conf-file=/dev/null", "--no-resolv", "--no-hosts", "--local=/#/"];
  const here = ["--bind-interfaces", "--listen-address=127.0.0.1", `--port=${port}`, `--addn-hosts=${file}`];
  const child = spawn("/usr/sbin/dnsmasq", [...alone, ...here], { stdio: "ignore" });
  const exited = once(child, "exit");
  const address = `127.0.0.1:${port}`;
  const resolver = new Resolver({ timeout: 500, tries: 1 });
  resolver.setServers([address]);
  const answerFor = (host) => resolver.resolve4(host).then(String, ({ code }) => code);
  async function awaitAnswer(host, expected) {
    while ((await answerFor(host)) !== expected) {
      if (child.exitCode !== null) throw new Error("dnsmasq has stopped.");
      await sleep(20);
    }
  }
  await awaitAnswer("nothing.test", "ENOTFOUND");
  const records = new Map();
  return {
    address,
    settings: { "safety.dns_servers": address },

    /** Gives `host` this one A record. Servers listen only on the default one. */
    async point(host, target = "127.0.0.1") {
      records.set(host, target);
      await writeFile(file, [...records].map(([name, value]) => `${value} ${name}\n`).join(""));
      child.kill("SIGHUP");
      await awaitAnswer(host, target);
    },
    async stop() {
      child.kill("SIGKILL");
      await exited;
      await rm(folder, { recursive: true });
    },
  };
}
