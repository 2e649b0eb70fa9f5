import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, it } from "node:test";
import { shorten, signIn, submitPassword } from "./rig/browser.mjs";
import { ada } from "./rig/server.mjs";
import { suite } from "./rig/suite.mjs";

const folder = mkdtempSync(path.join(tmpdir(), "linnet-tls-"));
after(() => rmSync(folder, { recursive: true }));
const request = "req -x509 -noenc -newkey rsa:2048 -subj /CN=test -out test.crt -keyout test.key";
execFileSync("openssl", request.split(" "), { cwd: folder, stdio: "ignore" });

const settings = { "tls.listen": "127.0.0.1:0", "tls.dir": folder, "safety.allow_private_targets": true };

suite("over HTTPS", { settings }, (rig) => {
  it("signs in, shortens and follows a link over HTTP/2", () =>
    rig.browser.visit(
      async (page) => {
        await signIn(page, rig.server.secureOrigin);
        const { short_url } = await shorten(page, `${rig.target.origin}/page`);
        assert.ok(short_url.startsWith(rig.server.secureOrigin));
        const protocols = await page.evaluate(() =>
          performance.getEntriesByType("resource").map((entry) => entry.nextHopProtocol),
        );
        assert.deepEqual([...new Set(protocols)], ["h2"]);
        const [cookie] = await page.context().cookies();
        assert.ok(cookie.secure);

        await page.goto(short_url);
        assert.equal(page.url(), `${rig.target.origin}/page`);
      },
      { ignoreHTTPSErrors: true },
    ));
});

const behindAnotherProxy = { "http.base_url": "https://linnet.test", "http.trusted_proxies": "127.0.0.9" };

suite("in the clear", { settings: behindAnotherProxy, admin: false }, (rig) => {
  it("shows the server's reason for refusing a sign-in, word for word", () =>
    rig.browser.visit(async (page) => {
      await page.goto(`${rig.server.origin}/app/sign-in`);
      const [refusal] = await Promise.all([page.waitForResponse("**/sessions"), submitPassword(page, ada)]);
      const { message } = await refusal.json();
      assert.equal(refusal.status(), 403);
      assert.match(message, /https:\/\/linnet\.test.*http\.trusted_proxies/);
      assert.equal(await page.getByRole("alert").textContent(), message);
    }));
});
