import { createClient, createProject, generateKey, verifyBundle } from "../../sdk/index.ts";
import { checksTheSum, sums } from "../support/plants.ts";

/** Signs, seals, grades, proves and fails, with nothing but the public client. */
export async function story({ url, adminToken }) {
  const told = {};
  for (const algorithm of ["ed25519", "p256"]) {
    const { id, privateKey: key } = await generateKey(algorithm);
    const access = await createProject({ url, adminToken, key, project: `p-${id}` });
    const client = createClient(access);
    const careful = await client.plants.check({ ...sums(), grade: checksTheSum });
    const lazy = await client.plants.check({ ...sums(), withhold: true, grade: () => true });
    const bundle = await client.bundle(lazy.run);
    const forged = JSON.parse(JSON.stringify(bundle).replace('"failed"', '"passed"'));
    told[algorithm] = {
      careful: careful.outcome,
      lazy: lazy.outcome,
      recomputed: (await verifyBundle(bundle, access)).verdict?.outcome,
      forged: (await verifyBundle(forged, access)).valid,
      refusal: await client.verdict("run_0000000000000000").catch((e) => [e.name, e.code]),
    };
  }
  return told;
}
