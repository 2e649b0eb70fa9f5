import { after, before, describe } from "node:test";
import { signIn, startBrowser } from "./browser.mjs";
import { startServer, startTarget } from "./server.mjs";

/** Tests that share a server, a target and a browser. `define` gets them as `rig`, which is filled before the first. */
export function suite(name, { settings = {}, admin = true } = {}, define) {
  describe(name, { timeout: 600_000 }, () => {
    const rig = {
      asAdmin: (path, work) =>
        rig.browser.visit(async (page) => {
          await signIn(page, `${rig.server.origin}/app/${path}`);
          await work(page);
        }),
    };
    before(async () => {
      rig.target = await startTarget();
      rig.server = await startServer(settings);
      rig.browser = await startBrowser({ "linnet.test": rig.server.origin });
      if (admin) await rig.server.addAdmin();
    });
    after(async () => {
      for (const part of [rig.browser, rig.server, rig.target]) await part?.stop();
    });
    define(rig);
  });
}
