import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import http from "node:http";
import net from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";

const adminKey = "the-admin-key-of-the-browser-tests";

const usualSettings = {
  "auth.admin_key": adminKey,
  "safety.dns_check": false,
  // Nothing listens there, and no test may ask the machine's own resolver.
  "safety.dns_servers": "127.0.0.1:1",
  "log.level": "error",
};

export const ada = { name: "Ada Lindqvist", email: "ada@example.com", password: "a long passphrase" };

/** For a program that must be told its port before it starts. */
export async function freePort() {
  const probe = net.createServer();
  await once(probe.listen(0, "127.0.0.1"), "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

export async function isListening(port) {
  const socket = net.connect(port, "127.0.0.1");
  const isConnected = await once(socket, "connect").then(
    () => true,
    () => false,
  );
  socket.destroy();
  return isConnected;
}

/** A server whose base URL has a name, as passkeys need, and is known in advance, as mail needs. */
export async function startNamedServer(settings = {}) {
  const port = await freePort();
  const origin = `http://localhost:${port}`;
  return { ...(await startServer({ "http.base_url": origin, ...settings }, port)), origin };
}

/** Gives the process, and a way to read the last word of each line that it prints. */
function serve(data, port, settings) {
  const flags = Object.entries(settings).flatMap(([name, value]) => ["--set", `${name}=${value}`]);
  const child = spawn(
    process.env.LINNET,
    ["serve", "--listen", `127.0.0.1:${port}`, "--data", data, "--threads", "1", ...flags],
    {
      stdio: ["ignore", "pipe", "inherit"],
    },
  );
  const exited = once(child, "exit");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async lastWord() {
      const { value } = await Promise.race([lines.next(), exited.then(() => ({}))]);
      if (!value) throw new Error("The server stopped as it started.");
      return value.split(" ").at(-1);
    },
    end(signal) {
      child.kill(signal);
      return exited;
    },
  };
}

/** The binary that LINNET names, on an empty data directory. */
export async function startServer(settings = {}, port = 0) {
  if (!process.env.LINNET) throw new Error("Set LINNET to the path of the linnet binary.");
  const data = await mkdtemp(path.join(tmpdir(), "linnet-web-"));
  const all = { ...usualSettings, ...settings };
  let running = serve(data, port, all);
  const origin = await running.lastWord();
  const secureOrigin = all["tls.listen"] && (await running.lastWord());
  const setupUrl = await running.lastWord();

  /** With a `key` of null, the call is anonymous. */
  async function api(method, call, body, key = adminKey) {
    const headers = { ...(key && { Authorization: `Bearer ${key}` }), "X-Requested-With": "linnet" };
    const response = await fetch(`${origin}/api/v1/${call}`, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${call}: ${await response.text()}`);
    return [202, 204].includes(response.status) ? null : response.json();
  }

  const agent = new http.Agent({ keepAlive: true, maxSockets: 4 });
  return {
    origin,
    secureOrigin,
    setupUrl,
    data,
    api,
    addAdmin: () => api("POST", "users", { ...ada, is_admin: true, role: "owner" }),
    /** One visit, whose redirect is not followed. */
    visit: (code, headers = {}) =>
      new Promise((resolve, reject) => {
        http.get(`${origin}/${code}`, { agent, headers }, (response) => resolve(response.resume())).on("error", reject);
      }),
    /** Stops the server, runs `meanwhile`, and starts it again at the same address. */
    async restart(meanwhile) {
      await running.end("SIGTERM");
      try {
        await meanwhile();
      } finally {
        running = serve(data, new URL(origin).port, all);
        await running.lastWord();
      }
    },
    async stop() {
      agent.destroy();
      await running.end("SIGKILL");
      await rm(data, { recursive: true });
    },
  };
}

/** Stands in for a link's destination, or a webhook's receiver. */
export async function startTarget() {
  const server = http.createServer((_, response) => response.end("You have arrived"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${server.address().port}`,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
