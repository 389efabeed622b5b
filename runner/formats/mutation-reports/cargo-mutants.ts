import * as z from "zod";
import { ValidationError } from "../../../core/errors.ts";
import { validate } from "../../../core/json/validate.ts";
import { plural } from "../../../core/text/format.ts";
import { isObject, type JsonObject } from "../json.ts";
import { auditMutants, type MutationAudit, type StatusTable } from "./audit.ts";

const mutant = z.object({
  file: z.string(),
  line: z.int().nullish(),
  span: z.object({ start: z.object({ line: z.int() }) }).nullish(),
  genre: z.string().nullish(),
  replacement: z.string().nullish(),
});

const outcomesFile = z.object({
  outcomes: z.array(
    z.object({
      scenario: z.union([z.string(), z.object({ Mutant: mutant })]),
      summary: z.string(),
    }),
  ),
  total_mutants: z.int().nullish(),
  end_time: z.string().nullish(),
});

/** cargo-mutants prints counts and no score, so no status has credit. */
const STATUSES: StatusTable = new Map([
  ["CaughtMutant", ["killed", "left out"]],
  ["MissedMutant", ["survived", "left out"]],
  ["Timeout", ["timedOut", "left out"]],
  ["Unviable", ["notBuilt", "left out"]],
  ["Failure", ["errored", "left out"]],
]);

export function auditCargoMutants(document: JsonObject, name: string): MutationAudit {
  const [first] = [document.outcomes].flat();
  if (isObject(first) && "phase_results" in first && !("summary" in first)) {
    throw new ValidationError(
      `${name} has the legacy layout of cargo-mutants, whose outcomes have no summary. Run a current cargo-mutants.`,
    );
  }
  const { outcomes, total_mutants, end_time } = validate(outcomesFile, document, `${name}: report`);
  const mutants = outcomes.flatMap(({ scenario, summary }) => {
    if (typeof scenario === "string") return [];
    const { file, span, line, genre, replacement } = scenario.Mutant;
    const place = { file, line: span?.start.line ?? line ?? null };
    return [{ status: summary, ...place, mutator: genre ?? "", detail: replacement ?? "" }];
  });

  const incomplete: string[] = [];
  if (end_time === null) incomplete.push("The run had not finished: its end_time is null.");
  if (end_time === undefined) incomplete.push("The file does not say whether the run finished.");
  if ((total_mutants ?? 0) > mutants.length) {
    const announced = plural(total_mutants ?? 0, "mutant");
    incomplete.push(`The file announces ${announced} and lists ${mutants.length}.`);
  }
  const baselines = outcomes.filter(({ scenario }) => scenario === "Baseline");
  if (baselines.length === 0) {
    incomplete.push("There is no baseline, so the tests may fail without any mutant.");
  } else if (baselines.some(({ summary }) => summary !== "Success")) {
    incomplete.push("The baseline did not pass.");
  }
  return auditMutants({ format: "cargo-mutants", statuses: STATUSES, mutants, incomplete });
}
