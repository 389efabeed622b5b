import { LIMITS } from "../../../schemas/limits.ts";
import type { MutationPlan, RunFailure } from "../../../schemas/mutation.ts";
import { limitExceeded, ValidationError } from "../../errors.ts";
import { quote } from "../wording.ts";

export function checkSelection(ids: readonly string[]): Set<string> {
  if (ids.length === 0) throw new ValidationError("A run needs at least one case.");
  const selected = new Set<string>();
  for (const id of ids) {
    if (selected.has(id))
      throw new ValidationError(`Two cases have the id ${quote(id)}.`, "repeated_id");
    selected.add(id);
  }
  return selected;
}

/** The ids of a plan's cases. Throws ValidationError for a plan that cannot be sealed. */
export function selectionOf({ cases }: MutationPlan): string[] {
  if (cases.length > LIMITS.mutationCasesPerRun) {
    throw limitExceeded("mutationCasesPerRun", "The case count");
  }
  const ids = cases.map(({ id }) => id);
  checkSelection(ids);
  if (cases.every(({ expect }) => expect.kind === "control")) {
    throw new ValidationError("A run needs at least one mutant; controls alone prove nothing.");
  }
  return ids;
}

export function checkSelected(id: string, selected: ReadonlySet<string>): void {
  if (selected.has(id)) return;
  throw new ValidationError(`The case ${quote(String(id))} is not in this run.`, "foreign_id");
}

export const affectedBy = ({ id, affected }: RunFailure): string[] =>
  id === undefined || affected.includes(id) ? affected : [id, ...affected];

export function checkAffected(
  failures: readonly RunFailure[],
  selected: ReadonlySet<string>,
): void {
  for (const id of failures.flatMap(affectedBy)) checkSelected(id, selected);
}

/** Throws ValidationError for a foreign or repeated id. */
export function indexAnswers<Answer extends { id: string }>(
  answers: readonly Answer[],
  selected: ReadonlySet<string>,
): Map<string, Answer> {
  const byId = new Map<string, Answer>();
  for (const answer of answers) {
    checkSelected(answer.id, selected);
    if (byId.has(answer.id)) {
      throw new ValidationError(`The case ${quote(answer.id)} has two results.`, "repeated_id");
    }
    byId.set(answer.id, answer);
  }
  return byId;
}
