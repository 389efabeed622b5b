import type { MutatedChange } from "../../../schemas/mutation.ts";
import type { CaseRuling, MutationResult, ReportedCase } from "../../../schemas/mutation-result.ts";
import type { Judgement } from "../kind.ts";
import { formatCount, nameSome, plural } from "../wording.ts";
import { describeFailure, FAILURES_NAMED } from "./reasons.ts";

/** How many mutants of a change are run, unless the user says otherwise. */
export const USUAL_BUDGET = 50;

/** The mutant stopped the tests from deciding, by not building, say. It counts neither way. */
export const isSetApart = ({ verdict, gate }: CaseRuling): boolean =>
  verdict === "timed-out" ||
  verdict === "unexpected-build-failure" ||
  (verdict === "wrong-failure" && gate === "expectation");

/** Whether the tests were never asked about some file, since none of its mutants could be run. */
export function skipsFile(cases: readonly ReportedCase[]): boolean {
  const isUnrun = (one: ReportedCase): boolean => isSetApart(one) && one.verdict !== "timed-out";
  const asked = new Set(cases.filter((one) => !isUnrun(one)).map(({ path }) => path));
  return cases.some(({ path }) => !asked.has(path));
}

const placesOf = (cases: readonly ReportedCase[]): string =>
  nameSome([
    ...new Set(cases.map(({ id, path, line }) => (path && line ? `${path}:${line}` : id))),
  ]);

/** The rule for mutants that were generated from a change: only survivors count against the tests. */
export function judgeChange(
  result: MutationResult,
  { maxSurvivors, unparsed }: MutatedChange,
): Judgement<MutationResult> {
  const { failures, leftOut } = result;
  const mutants = result.cases.filter(({ control }) => !control);
  const survivors = mutants.filter(({ verdict }) => verdict === "survived");
  const caught = mutants.filter(({ verdict }) => verdict === "caught").length;
  const apart = mutants.filter(isSetApart).length;
  // Any of these might be a survivor.
  const unknown = mutants.filter(
    (mutant) => mutant.verdict !== "caught" && mutant.verdict !== "survived" && !isSetApart(mutant),
  );

  const reasons = failures
    .slice(0, FAILURES_NAMED)
    .map(({ kind, message }) => describeFailure({ kind, message, affected: [] }));
  if (survivors.length > 0)
    reasons.push(`${plural(survivors.length, "mutant")} survived, at ${placesOf(survivors)}.`);
  if (unknown.length > 0 && failures.length === 0)
    reasons.push(
      `${plural(unknown.length, "mutant")} gave no sound evidence, at ${placesOf(unknown)}.`,
    );
  if (apart > 0)
    reasons.push(
      `Counted neither way: ${formatCount(apart)} that did not build, broke the tests or timed out.`,
    );
  if (leftOut > 0) reasons.push(`The budget left out ${plural(leftOut, "other mutant")}.`);
  if (unparsed.length > 0) reasons.push(`No parser reads ${nameSome(unparsed)}.`);

  const ended = (outcome: "passed" | "failed" | "inconclusive"): Judgement<MutationResult> => {
    const interrupted = failures.some(({ kind }) => kind === "interrupted");
    const unproven = interrupted ? "interrupted" : "untrustworthy";
    return {
      outcome,
      reasons,
      result: { ...result, status: outcome === "inconclusive" ? unproven : outcome },
    };
  };
  if (failures.length > 0) return ended("inconclusive");
  if (survivors.length > maxSurvivors) return ended("failed");
  if (unknown.length > 0 || caught + survivors.length === 0) return ended("inconclusive");
  reasons.unshift(`A test failed for ${plural(caught, "mutant")}.`);
  return ended("passed");
}
