import {
  type ReproBrief,
  type ReproEvidence,
  type ReproPlan,
  ReproResult,
  type ReproRun,
  type ReproTest,
} from "../../../schemas/repro.ts";
import type { Kind } from "../kind.ts";
import { classifyRepro, classifyReproV1 } from "./classify.ts";
import { reproProtocol } from "./protocol.ts";
import { summarizeRepro } from "./summary.ts";

const id = "totals an empty cart";
const testDigest = "sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08";

const exampleRun = (code: number, test: ReproTest): ReproRun => ({
  outcome: { kind: "exit", code },
  testDigest,
  sourcesTouched: false,
  setupErrors: [],
  tests: [test],
});

const passing = exampleRun(0, { id, status: "passed" });
const failing = exampleRun(1, {
  id,
  status: "failed",
  failure: { type: "TypeError", message: "Reduce of empty array", frames: [] },
});

export const reproKind: Kind<ReproPlan, ReproEvidence, ReproResult, ReproBrief> = {
  ...reproProtocol,
  result: ReproResult,
  merge: (parts) => [...parts][0] ?? { buggy: [], fixed: [], control: [] },
  classifiers: [classifyReproV1, classifyRepro],
  summarize: summarizeRepro,
  example: {
    plan: {
      revisions: { buggy: "v1.4.0", fixed: "v1.4.1" },
      tests: [id],
      testDigest,
      expect: { type: "TypeError" },
      minRuns: 2,
    },
    evidence: { buggy: [failing, failing], fixed: [passing, passing], control: [] },
  },
};
