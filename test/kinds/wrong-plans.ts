import type { Client } from "../../sdk/index.ts";

// Compiled by adaptation/types.test.ts, and never run.

declare const client: Client;
declare const parsed: unknown;

const cases = [
  {
    id: "same",
    description: "No edit.",
    edits: [],
    test: ["npm", "test"],
    expect: { kind: "control" },
  },
];
const schedule = { scenarios: [{ id: "refund" }], seed: 1, reps: 2, judges: [] } as const;

client.seal({ kind: "mutation", checker: "suite", plan: { cases } });
client.seal({ kind: "campaign", checker: "panel", plan: schedule });
client.seal({ kind: "repro", checker: "bug", plan: parsed });
// @ts-expect-error a campaign's plan is not a mutation plan
client.seal({ kind: "mutation", checker: "suite", plan: schedule });
// @ts-expect-error reps is a number
client.seal({ kind: "campaign", checker: "panel", plan: { ...schedule, reps: "2" } });
