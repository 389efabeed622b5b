// The observer and the oracle. They read the app's store, and never see the browser.
import { readFile } from "node:fs/promises";

export function watchersOf(storePath) {
  const read = async () => JSON.parse(await readFile(storePath, "utf8"));

  const watch = (action) => ({
    tookEffectVia: async () =>
      (await read()).audit.findLast((each) => each.action === action)?.via ?? null,
    afforded: async () => (await read()).forms.includes(action),
  });

  async function readerCanOpen() {
    const { grants, links } = await read();
    return grants.includes("reader") || links.includes("reader");
  }

  return {
    observer: { name: "store-reader", actions: { share: watch("share"), revoke: watch("revoke") } },
    oracle: {
      name: "store-reader",
      claims: {
        "access-granted": { after: "share", holds: readerCanOpen },
        "access-ends": async () => !(await readerCanOpen()),
        audited: async () => (await read()).audit.length === 2,
      },
    },
  };
}
