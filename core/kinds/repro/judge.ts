import {
  type FlipVerdict,
  GateName,
  ReproEvidence,
  type ReproEvidenceInput,
  ReproPlan,
  type ReproPlanInput,
} from "../../../schemas/repro.ts";
import { validate } from "../../json/validate.ts";
import { nameSome, plural } from "../wording.ts";
import { determinismOf, signatureOf } from "./derive.ts";
import { FIRST_GATES, type Gate } from "./gates.ts";
import {
  breaksNoTest,
  codeChanged,
  hasMessage,
  ignoresComments,
  noNewName,
} from "./later-gates.ts";
import { withoutOldFailures } from "./suite.ts";

type Ruling = Pick<FlipVerdict, "verdict" | "reason" | "gate">;

const gateCalled = (name: GateName): Ruling["gate"] => ({
  number: GateName.options.indexOf(name) + 1,
  name,
});

/** What sets one version of the classifier apart. */
export interface Rules {
  /** In the order in which they are asked. */
  gates: Partial<Record<GateName, Gate>>;
  /** A runner stops at what these find. Then that is the reason, not the runs that it never made. */
  endEarly: GateName[];
}

export const VERSION_1: Rules = { gates: FIRST_GATES, endEarly: ["no-infrastructure-failure"] };

export const VERSION_2: Rules = {
  gates: {
    "code-changed": codeChanged,
    "enough-runs": FIRST_GATES["enough-runs"],
    "no-tampering": FIRST_GATES["no-tampering"],
    "no-new-name": noNewName,
    "no-infrastructure-failure": FIRST_GATES["no-infrastructure-failure"],
    "tests-ran": FIRST_GATES["tests-ran"],
    "fails-on-buggy": FIRST_GATES["fails-on-buggy"],
    "expected-failure": (plan, evidence) =>
      FIRST_GATES["expected-failure"](plan, evidence) ?? hasMessage(plan, evidence),
    "reaches-changed-lines": FIRST_GATES["reaches-changed-lines"],
    "passes-on-control": FIRST_GATES["passes-on-control"],
    "has-fix": FIRST_GATES["has-fix"],
    "breaks-no-test": breaksNoTest,
    "passes-on-fixed": FIRST_GATES["passes-on-fixed"],
    "ignores-comments": ignoresComments,
  },
  endEarly: [
    "no-tampering",
    "no-new-name",
    "no-infrastructure-failure",
    "tests-ran",
    "fails-on-buggy",
    "expected-failure",
  ],
};

function firstObjection(
  plan: ReproPlan,
  evidence: ReproEvidence,
  { gates, endEarly }: Rules,
): Ruling | null {
  const firstOf = (names: GateName[]): Ruling | null => {
    for (const name of names) {
      const reason = gates[name]?.(plan, evidence);
      if (reason) return { verdict: "UNCERTAIN", reason, gate: gateCalled(name) };
    }
    return null;
  };
  const ruling = firstOf(Object.keys(gates) as GateName[]);
  if (ruling?.gate?.name !== "enough-runs") return ruling;
  const unrun = evidence.buggy.length === 0;
  return firstOf(unrun ? VERSION_1.endEarly : endEarly) ?? ruling;
}

function acceptance({ tests, revisions }: ReproPlan, { buggy, fixed }: ReproEvidence): Ruling {
  const failed = `${nameSome(tests, 3)} failed the same way in all ${plural(buggy.length, "run")} on the buggy revision`;
  if (!revisions.fixed) {
    const reason = `${failed}, as expected, but no fixed revision shows a pass.`;
    return { verdict: "PARTIAL", reason, gate: gateCalled("has-fix") };
  }
  const reason = `${failed} and passed in all ${fixed.length} on the fixed one.`;
  return { verdict: "VERIFIED", reason, gate: null };
}

/** `judgeFlip` for values that are known to be valid. */
export function judgeBy(rules: Rules, plan: ReproPlan, evidence: ReproEvidence): FlipVerdict {
  return {
    ...(firstObjection(plan, evidence, rules) ?? acceptance(plan, evidence)),
    signature: signatureOf(plan, evidence),
    deterministic: determinismOf(plan, evidence)?.stable ?? null,
  };
}

export const judge = (plan: ReproPlan, evidence: ReproEvidence): FlipVerdict =>
  judgeBy(VERSION_2, plan, withoutOldFailures(evidence));

/**
 * Says whether the declared tests prove a bug: they fail on the buggy revision, for the stated
 * reason, every time, and pass on the fixed one. Throws ValidationError for a malformed argument.
 *
 * @example
 * ```js
 * import { judgeFlip } from "catchproof";
 *
 * const run = (code, test) => ({
 *   outcome: { kind: "exit", code },
 *   testDigest: "abc",
 *   sourcesTouched: false,
 *   setupErrors: [],
 *   tests: [{ id: "empty cart", ...test }],
 * });
 * const fails = run(1, { status: "failed", failure: { type: "RangeError" } });
 * const passes = run(0, { status: "passed" });
 * const revisions = { buggy: "v1", fixed: "v2" };
 * const plan = { revisions, tests: ["empty cart"], testDigest: "abc", minRuns: 2 };
 * console.log(judgeFlip(plan, { buggy: [fails, fails], fixed: [passes, passes] }).verdict);
 * ```
 */
export function judgeFlip(plan: ReproPlanInput, evidence: ReproEvidenceInput): FlipVerdict {
  return judge(validate(ReproPlan, plan, "plan"), validate(ReproEvidence, evidence, "evidence"));
}
