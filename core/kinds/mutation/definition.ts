import type { CaseDefinition, Expectation } from "../../../schemas/mutation.ts";

export const hasCommand = (argv: readonly string[] | undefined): argv is string[] =>
  argv !== undefined && argv.length > 0;

/** The stage whose end an expectation is about. */
export function stageInQuestion(expect: Expectation): "build" | "test" {
  if (expect.kind === "diagnostic") return expect.stage;
  return expect.kind === "build-rejection" ? "build" : "test";
}

/** The text that must appear in that stage's output, if any. */
export function witnessOf(expect: Expectation): string | null {
  if (expect.kind === "crash") return expect.probe;
  return "outputContains" in expect ? expect.outputContains : null;
}

export const traitsOf = ({ expect }: CaseDefinition): { semantic: boolean; control: boolean } => ({
  semantic:
    expect.kind === "named-tests" ||
    expect.kind === "any-test" ||
    (expect.kind === "diagnostic" && expect.stage === "test"),
  control: expect.kind === "control",
});

/** Why no evidence could bear a definition out, or null if some could. */
export function definitionFault(definition: CaseDefinition): string | null {
  const { description, edits, expect } = definition;
  const control = expect.kind === "control";
  const stage = stageInQuestion(expect);
  if (description.trim() === "") return "The description is blank.";
  if (!control && edits.length === 0) return "A mutant needs at least one edit.";
  if (control && edits.length > 0) return "A control must have no edits.";
  if (!hasCommand(definition[stage])) return `The expectation needs a ${stage} command.`;
  for (const edit of edits) {
    if (edit.kind !== "replace") continue;
    if (edit.find === "") return "An edit has nothing to find.";
    if (edit.find === edit.replace) return "An edit replaces a text with itself.";
    if (edit.count < 1) return "An edit's count is below 1.";
  }
  if (expect.kind === "named-tests") {
    if (expect.failures.length === 0) return "No test is named as having to fail.";
    if (expect.failures.includes("")) return "A test id is empty.";
  }
  if ("exitCode" in expect && expect.exitCode < 1) return "The exit code is below 1.";
  if ("signal" in expect && expect.signal < 1) return "The signal is below 1.";
  if (witnessOf(expect) === "") return "The text to look for is empty.";
  return null;
}
