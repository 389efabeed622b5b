import { KINDS } from "../../../core/kinds/index.ts";
import { classifyUnsealed } from "../../../core/runs/unsealed.ts";
import { blindPlants } from "../../../sdk/plants/blind.ts";

/** Markup, table syntax, formulas, mentions, control characters and right-to-left text. */
export const HOSTILE = [
  "<script>alert(1)</script>",
  '"><img src=x onerror=alert(1)>',
  "</title></svg>&amp;",
  "a|b\\|c",
  "=HYPERLINK(A1)",
  "+1;-2;@SUM(A1)",
  "[link](https://example.com) **bold** `code` @team #1",
  "line\nbreak\u001b[31m\u0007",
  "\u202egnp.exe שלום",
  "__proto__",
  "\uffff",
];

const KINDS_OF_PLANT = ["wrong-value", "self-certifying", "unreachable-input", "duplicate"];

/** The input of `plants.check`, for a grader that is wrong on exactly the plants numbered. */
export function graded({
  bad = 10,
  good = 0,
  real = 5,
  miss = [],
  abstain = [],
  ids,
  ...rest
} = {}) {
  const range = (length) => Array.from({ length }, (_, at) => at);
  const scoreOf = (at, right) =>
    abstain.includes(at) ? null : miss.includes(at) ? 1 - right : right;
  return {
    checker: "judge@1",
    items: range(real).map((at) => ({ id: `real-${at}`, content: { text: `r${at}`, reply: 1 } })),
    plants: range((ids?.length ?? bad) + good).map((at) => {
      const isGood = at >= (ids?.length ?? bad);
      return {
        id: ids?.[at] ?? `plant-${at}`,
        kind: isGood ? "known-good" : (ids?.[at] ?? KINDS_OF_PLANT[at % 4]),
        expectedVerdict: isGood ? "accept" : "reject",
        content: { text: `p${at}`, reply: scoreOf(at, Number(isGood)) },
      };
    }),
    grade: ({ reply }) => reply,
    ...rest,
  };
}

/** A kind's own example, sealed and answered. An adaptation run starts with no baseline. */
export async function exampleRun(client, kind, changes = {}) {
  const { plan, evidence } = KINDS[kind].example;
  const { run } = await client.seal({
    kind,
    checker: `${kind}-example`,
    plan: kind === "adaptation" ? { ...plan, baseline: null } : plan,
    ...changes,
  });
  return client.submit(run, changes.evidence ?? evidence);
}

/** The same grader with no server. It gives no result for the plants numbered in `skip`. */
export async function unsealed({ skip = [], ...shape } = {}) {
  const input = graded(shape);
  const { plan, handout } = await blindPlants(input);
  const results = handout
    .filter(({ text }) => !skip.some((at) => text === `p${at}`))
    .map(({ id, reply }) => ({ itemId: id, score: reply }));
  return classifyUnsealed(KINDS.plants, { plan, evidence: { results } });
}
