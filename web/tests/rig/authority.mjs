import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort, isListening } from "./server.mjs";

/** A real ACME server: Pebble. It asks `dns` for a host's address, and fetches the challenge from `httpPort` there. */
export async function startAuthority(dns, httpPort, { blocked = [] } = {}) {
  const cwd = await mkdtemp(path.join(tmpdir(), "linnet-pebble-"));
  const key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -keyout key.pem";
  const request = `req -x509 -noenc ${key} -subj /CN=Pebble -addext subjectAltName=IP:127.0.0.1 -out https.pem`;
  execFileSync("openssl", request.split(" "), { cwd, stdio: "ignore" });
  const port = await freePort();
  const pebble = {
    listenAddress: `127.0.0.1:${port}`,
    certificate: "https.pem",
    privateKey: "key.pem",
    httpPort,
    certificateValidityPeriod: 90 * 86_400,
    domainBlocklist: blocked,
  };
  await writeFile(path.join(cwd, "pebble.json"), JSON.stringify({ pebble }));
  const child = spawn("/usr/bin/pebble", ["-config=pebble.json", `-dnsserver=${dns.address}`], {
    cwd,
    env: { PEBBLE_VA_NOSLEEP: "1", PEBBLE_WFE_NONCEREJECT: "0" },
    stdio: "ignore",
  });
  const exited = once(child, "exit");
  while (!(await isListening(port))) {
    if (child.exitCode !== null) throw new Error("Pebble stopped as it started.");
    await sleep(50);
  }
  return {
    settings: {
      "tls.acme": true,
      "tls.acme_directory": `https://127.0.0.1:${port}/dir`,
      "tls.acme_ca_file": path.join(cwd, "https.pem"),
    },
    async stop() {
      child.kill("SIGKILL");
      await exited;
      await rm(cwd, { recursive: true });
    },
  };
}

export async function awaitCertificate({ api }, host, state = "valid") {
  const deadline = Date.now() + 30_000;
  for (;;) {
    const { certificate } = await api("GET", `domains/${host}/status`);
    if (certificate.state === state) return certificate;
    if (Date.now() > deadline)
      throw new Error(`The certificate of ${host} is not ${state}: ${JSON.stringify(certificate)}`);
    await sleep(100);
  }
}
