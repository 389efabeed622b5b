// The self-healing test, run against one release of the app.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startApp } from "./app.mjs";
import { watchersOf } from "./watchers.mjs";

export async function testSharing({
  client,
  browser,
  intent,
  release,
  drive,
  checker = "sharing",
  watch = watchersOf,
}) {
  const folder = await mkdtemp(join(tmpdir(), "sharing-"));
  const store = join(folder, "store.json");
  const app = await startApp(store, release);
  const page = await browser.newPage();
  try {
    const test = await client.adaptation.start({
      checker,
      intent,
      actor: "browser",
      ...watch(store),
    });
    await page.goto(app.url);
    await test.act("share", (surface) => drive(page, "share", surface));
    await test.act("revoke", (surface) => drive(page, "revoke", surface));
    return await test.finish();
  } finally {
    await page.close();
    app.stop();
    await rm(folder, { recursive: true });
  }
}
