import { after, before, describe } from "node:test";
import { awaitCertificate, startAuthority } from "./authority.mjs";
import { signIn, startBrowser } from "./browser.mjs";
import { startDns } from "./dns.mjs";
import { startMailServer } from "./mail.mjs";
import { startProvider } from "./provider.mjs";
import { ada, freePort, startNamedServer, startServer, startTarget } from "./server.mjs";

/** A server at https://linnet.test, with certificates from an authority that refuses the host refused.test. */
async function startPublicServer(rig, settings) {
  const [port, securePort] = await Promise.all([freePort(), freePort()]);
  rig.dns = await startDns();
  await rig.dns.point("linnet.test");
  rig.authority = await startAuthority(rig.dns, port, { blocked: ["refused.test"] });
  const baseUrl = `https://linnet.test:${securePort}`;
  const https = { "http.base_url": baseUrl, "tls.listen": `127.0.0.1:${securePort}` };
  return {
    ...(await startServer({ ...https, ...rig.dns.settings, ...rig.authority.settings, ...settings }, port)),
    baseUrl,
  };
}

/**
 * Tests that share a server, a target and a browser. `define` gets them as `rig`, which is filled before the first.
 * With `mail` or `provider`, the server uses one, which `rig` has too. With `mail` or `named`, it is at localhost.
 * With `acme`, it is at https://linnet.test, and `rig` has its `dns` and `authority`.
 */
export function suite(
  name,
  { settings = {}, admin = true, mail = false, provider = false, named = mail, acme = false } = {},
  define,
) {
  describe(name, { timeout: 600_000 }, () => {
    const rig = {
      as: (user, path, work, options) =>
        rig.browser.visit(
          async (page) => {
            await signIn(page, `${rig.server.baseUrl ?? rig.server.origin}/app/${path}`, user);
            await work(page);
          },
          { ignoreHTTPSErrors: acme, ...options },
        ),
      asAdmin: (path, work, options) => rig.as(ada, path, work, options),
    };
    before(async () => {
      rig.target = await startTarget();
      if (mail) rig.mail = await startMailServer();
      if (provider) rig.provider = await startProvider();
      const start = named ? startNamedServer : startServer;
      const all = { ...rig.mail?.settings, ...rig.provider?.settings, ...settings };
      rig.server = await (acme ? startPublicServer(rig, all) : start(all));
      rig.browser = await startBrowser({
        "linnet.test": rig.server.baseUrl ? rig.server.secureOrigin : rig.server.origin,
      });
      if (acme) await awaitCertificate(rig.server, "linnet.test");
      if (admin) await rig.server.addAdmin();
    });
    after(async () => {
      for (const part of [rig.browser, rig.server, rig.authority, rig.dns, rig.provider, rig.mail, rig.target])
        await part?.stop();
    });
    define(rig);
  });
}
