// Compiled by types.test.ts, and never run. Each marked line must be a type error.
import type { Client } from "../../../sdk/client.ts";

const intent = {
  claims: [
    { id: "ends", statement: "Access ends.", provenance: { kind: "human", author: "qa-lead" } },
  ],
  actions: [{ id: "revoke", permittedSurfaces: ["ui"] }],
} as const;

export async function wrongUses({ adaptation }: Client) {
  const watch = { tookEffectVia: () => "ui", afforded: () => true };
  const right = {
    checker: "sharing",
    intent,
    actor: "healer",
    observer: { name: "store", actions: { revoke: watch } },
    oracle: { name: "store", claims: { ends: () => true } },
  };
  const test = await adaptation.start(right);
  await test.act("revoke", async (surface) => surface.record("#revoke"));

  // @ts-expect-error: the plan has no such action.
  await test.act("delete", () => {});
  // @ts-expect-error: the actor cannot report success.
  await test.act("revoke", async () => true);
  // @ts-expect-error: nor can it reach a claim.
  await test.act("revoke", (surface) => surface.pass("ends"));
  // @ts-expect-error: every claim needs a check.
  await adaptation.start({ ...right, oracle: { name: "store", claims: {} } });
  // @ts-expect-error: every action needs an observer.
  await adaptation.start({ ...right, observer: { name: "store", actions: {} } });
  const forgetful = { name: "store", claims: { ends: () => {} } };
  // @ts-expect-error: a check must answer.
  await adaptation.start({ ...right, oracle: forgetful });
  const nosy = { name: "store", claims: { ends: (page: object) => page !== null } };
  // @ts-expect-error: a check is given nothing of the actor's.
  await adaptation.start({ ...right, oracle: nosy });
}
