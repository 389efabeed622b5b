import type { RunFailure } from "../../../schemas/mutation.ts";
import type { CaseVerdict, MutationResult } from "../../../schemas/mutation-result.ts";
import { formatCount, nameSome, plural, quote } from "../wording.ts";
import { affectedBy } from "./selection.ts";
import { QUOTED_CHARACTERS } from "./soundness.ts";

/** Each completes "2 mutants …", the gravest first. */
export const LAPSES: Record<Exclude<CaseVerdict, "caught">, string> = {
  "infrastructure-error": "gave no sound evidence",
  survived: "survived",
  "wrong-failure": "failed, but not as declared",
  uncovered: "never met the named tests",
  "timed-out": "timed out",
  "unexpected-build-failure": "did not build",
  "invalid-mutation": "could not be applied",
  "not-run": "did not run",
};

const FAILURES: Record<RunFailure["kind"], string> = {
  baseline: "The baseline failed",
  control: "A control did not pass",
  infrastructure: "The harness failed",
  interrupted: "The run was interrupted",
};

export const FAILURES_NAMED = 5;

export function describeFailure(failure: RunFailure): string {
  const { kind, message } = failure;
  const affected = affectedBy(failure);
  const where = affected.length > 0 ? ` (${nameSome(affected, 3)})` : "";
  return `${FAILURES[kind]}${where}${message ? `: ${quote(message, QUOTED_CHARACTERS)}` : ""}.`;
}

export function reasonsFor({ status, failures, cases, leftOut }: MutationResult): string[] {
  const mutants = cases.filter(({ control }) => !control);
  const reasons = failures.slice(0, FAILURES_NAMED).map(describeFailure);
  if (failures.length > FAILURES_NAMED) {
    reasons.push(`The run has ${formatCount(failures.length)} such failures in all.`);
  }
  for (const [verdict, lapse] of Object.entries(LAPSES)) {
    const ids = mutants.filter((mutant) => mutant.verdict === verdict).map(({ id }) => id);
    if (ids.length > 0) reasons.push(`${plural(ids.length, "mutant")} ${lapse}: ${nameSome(ids)}.`);
  }
  if (status === "passed")
    reasons.push(`${plural(mutants.length, "mutant")} failed exactly as declared.`);
  if (leftOut > 0) reasons.push(`The plan leaves out ${plural(leftOut, "other case")}.`);
  return reasons;
}
