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
import { GATES } from "./gates.ts";

type Ruling = Pick<FlipVerdict, "verdict" | "reason" | "gate">;

const gateCalled = (name: GateName): Ruling["gate"] => ({
  number: GateName.options.indexOf(name) + 1,
  name,
});

function objection(name: GateName, plan: ReproPlan, evidence: ReproEvidence): Ruling | null {
  const reason = GATES[name](plan, evidence);
  return reason === null ? null : { verdict: "UNCERTAIN", reason, gate: gateCalled(name) };
}

function firstObjection(plan: ReproPlan, evidence: ReproEvidence): Ruling | null {
  for (const name of GateName.options) {
    const ruling = objection(name, plan, evidence);
    if (ruling === null) continue;
    // A runner stops at a hang. Then the hang is the reason, not the runs that it never made.
    if (name === "enough-runs")
      return objection("no-infrastructure-failure", plan, evidence) ?? ruling;
    return ruling;
  }
  return null;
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
export function judge(plan: ReproPlan, evidence: ReproEvidence): FlipVerdict {
  return {
    ...(firstObjection(plan, evidence) ?? acceptance(plan, evidence)),
    signature: signatureOf(plan, evidence),
    deterministic: determinismOf(plan, evidence)?.stable ?? null,
  };
}

/**
 * Says whether the declared tests prove a bug: they fail on the buggy revision, for the stated
 * reason, every time, and pass on the fixed one. Throws ValidationError for a malformed argument.
 */
export function judgeFlip(plan: ReproPlanInput, evidence: ReproEvidenceInput): FlipVerdict {
  return judge(validate(ReproPlan, plan, "plan"), validate(ReproEvidence, evidence, "evidence"));
}
