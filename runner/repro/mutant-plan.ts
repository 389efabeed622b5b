import { ValidationError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { quote } from "../../core/text/format.ts";
import type { Edit } from "../../schemas/mutation.ts";
import { MutationPlanFile } from "../../schemas/mutation-plan-file.ts";
import { readTextFile } from "../files/text.ts";
import { applyEdits, describeEdits } from "../mutation/edits.ts";
import { parsePlanFile } from "../mutation/plan-file.ts";
import { withSlashes } from "./frames.ts";
import type { Mutant } from "./mutants.ts";

/** The edits of a mutation plan. Its commands and expectations give way to the reproduction's. */
export interface MutantPlan {
  /** What its paths are relative to, from the repository's root. */
  prefix: string;
  cases: { description: string; edits: Edit[] }[];
}

export async function readMutantPlan(path: string, prefix: string): Promise<MutantPlan> {
  const file = validate(MutationPlanFile, parsePlanFile(await readTextFile(path), path), "plan");
  const cases = file.cases
    .filter(({ edits }) => edits.length > 0)
    .map(({ id, description, edits: short }) => {
      const edits = short.map(
        (edit): Edit => ("find" in edit ? { ...edit, kind: "replace" } : edit),
      );
      return { description: `${id}: ${description ?? describeEdits(edits)}`, edits };
    });
  if (cases.length === 0) throw new ValidationError(`${path} has no case with an edit.`);
  return { prefix, cases };
}

export function plannedMutants(
  { prefix, cases }: MutantPlan,
  grounded: ReadonlySet<string>,
): Mutant[] {
  return cases.map(({ description, edits }) => ({
    description,
    apply(workspace) {
      const guarded = {
        directory: workspace.directory,
        resolve: (path: string) => workspace.resolve(prefix + path),
        write(path: string, content: Uint8Array | null): void {
          if (!grounded.has(withSlashes(path))) {
            throw new ValidationError(
              `${quote(path)} is not a source that the fix, the trace or the test's imports name`,
            );
          }
          workspace.write(path, content);
        },
      };
      const { kind, message } = applyEdits(guarded, edits).mutation;
      if (kind !== "changed") throw new ValidationError(message ?? "its edits change nothing");
    },
  }));
}
