import type { CaseDefinition, CaseEvidence, RunFailure, Stage } from "../../../schemas/mutation.ts";
import { quote } from "../wording.ts";
import { witnessOf } from "./definition.ts";
import { nameFirst } from "./finding.ts";
import type { IdSets } from "./id-sets.ts";

// A failure can be just as declared and still show nothing. These compare it with other runs.

const selectionIn = (stages: readonly Stage[]): Stage["selection"] =>
  stages.find(({ stage }) => stage === "test")?.selection ?? null;

/** "No other test failed" is known only if every other test ran. And a named one must be able to pass. */
export function missingTests(
  { expect }: CaseDefinition,
  { baseline, stages }: CaseEvidence,
  sets: IdSets,
): string | null {
  if (expect.kind !== "named-tests" && expect.kind !== "control") return null;
  const missing = sets.someOutside(
    baseline.passedIds ?? [],
    selectionIn(stages)?.executedIds ?? [],
  );
  if (missing.length > 0) return `${nameFirst(missing)} ran in the baseline, but not here.`;
  if (expect.kind === "control" || !baseline.passedIds) return null;
  const unproven = sets.someOutside(expect.failures, baseline.passedIds);
  return unproven.length > 0 ? `${nameFirst(unproven)} did not pass in the baseline.` : null;
}

/** A crash's probe is printed on the way to it, so a passing run may well print that. */
export function commonWitness(
  { expect }: CaseDefinition,
  { baseline }: CaseEvidence,
): string | null {
  const witness = expect.kind === "crash" ? null : witnessOf(expect);
  if (witness === null || !baseline.witnesses?.some((text) => text.includes(witness))) return null;
  return `The baseline prints ${quote(witness)} too, so that text shows nothing.`;
}

/** Two flaky tests that fail in turn do not make a catch. */
export function repeatsFailure(
  first: readonly Stage[],
  again: readonly Stage[],
  sets: IdSets,
): boolean {
  const failed = selectionIn(first)?.failedIds ?? [];
  return failed.length === 0 || sets.overlap(failed, selectionIn(again)?.failedIds ?? []);
}

/** `digests` holds the plan's and each case's, or undefined where one gave none. */
export function mixedSources(digests: ReadonlySet<string | undefined>): RunFailure[] {
  if ([...digests].filter(Boolean).length < 2) return [];
  const message = "the cases did not all run on the sources for which the plan was sealed";
  return [{ kind: "infrastructure", message, affected: [] }];
}
