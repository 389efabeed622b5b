import type {
  IdList,
  MutationBrief,
  MutationEvidence,
  MutationPlan,
} from "../../../schemas/mutation.ts";
import { MutationResult } from "../../../schemas/mutation-result.ts";
import type { Kind } from "../kind.ts";
import { skipsFile, USUAL_BUDGET } from "./change.ts";
import { classifyMutation, classifyMutationV1 } from "./classify.ts";
import { mapIdLists } from "./id-lists.ts";
import { mutationProtocol } from "./protocol.ts";
import { summarizeMutation } from "./summary.ts";

type Answer = MutationEvidence["cases"][number];

/** Rewritten only while it is read: a second copy of all the evidence would not fit a Worker. */
class Moved implements Answer {
  readonly id: string;
  readonly #evidence: Answer["evidence"];
  readonly #move: (ids: IdList) => IdList;

  constructor({ id, evidence }: Answer, move: (ids: IdList) => IdList) {
    this.id = id;
    this.#evidence = evidence;
    this.#move = move;
  }

  get evidence(): Answer["evidence"] {
    return mapIdLists(this.#evidence, this.#move);
  }
}

/** Joins the parts' tables of id lists too, and moves each reference to match. */
function merge(given: Iterable<MutationEvidence>): MutationEvidence {
  const parts = [...given];
  const idLists: string[][] = [];
  const cases = parts.flatMap((part) => {
    const positions = (part.idLists ?? []).map((ids) => idLists.push(ids) - 1);
    const move = (ids: IdList): IdList => (typeof ids === "number" ? (positions[ids] ?? -1) : ids);
    return part.cases.map((answer) => new Moved(answer, move));
  });
  return { cases, failures: parts.flatMap((part) => part.failures), idLists };
}

const failing = ["price > gives a discount from 100"];

export const mutationKind: Kind<MutationPlan, MutationEvidence, MutationResult, MutationBrief> = {
  ...mutationProtocol,
  result: MutationResult,
  merge,
  classifiers: [classifyMutationV1, classifyMutation],
  summarize: summarizeMutation,
  // A change is always sampled. That is a part if it skips a line, or the budget was lowered.
  isPartial: ({ leftOut, change, cases }) =>
    !!change?.unparsed.length ||
    !!change?.skipsLines ||
    (!!change && skipsFile(cases)) ||
    (leftOut > 0 && !(change && cases.length >= USUAL_BUDGET)),
  example: {
    plan: {
      cases: [
        {
          id: "boundary",
          description: "An order of exactly 100 gets no discount.",
          edits: [{ kind: "replace", path: "price.js", find: ">= 100", replace: "> 100" }],
          test: ["npm", "test"],
          expect: { kind: "named-tests", failures: failing },
        },
      ],
    },
    evidence: {
      cases: [
        {
          id: "boundary",
          evidence: {
            baseline: { kind: "passed" },
            mutation: { kind: "changed" },
            stages: [
              {
                stage: "test",
                outcome: { kind: "exit", code: 1 },
                witnesses: [],
                truncated: false,
                selection: {
                  discovered: 1,
                  selected: 1,
                  executed: 1,
                  executedIds: failing,
                  failedIds: failing,
                  skippedIds: [],
                  setupErrors: [],
                },
                replay: null,
                durationSeconds: 0.4,
              },
            ],
            infrastructureErrors: [],
            cleanupErrors: [],
            stopped: null,
          },
        },
      ],
      failures: [],
    },
  },
};
