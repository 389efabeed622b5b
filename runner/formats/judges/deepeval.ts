import * as z from "zod";
import { validate } from "../../../core/json/validate.ts";
import { anyObject } from "../json.ts";
import { ID_FIELD } from "./choices.ts";
import { BROKE, type Grade, indecisive, type JudgeLog, shortfall } from "./judge-log.ts";

const metric = z.object({
  name: z.string(),
  success: z.boolean().nullish(),
  score: z.number().nullish(),
  reason: z.string().nullish(),
  error: z.string().nullish(),
});

const testCases = z
  .array(
    z.object({
      name: z.string(),
      actualOutput: z.string().nullish(),
      metadata: anyObject.nullish(),
      additionalMetadata: anyObject.nullish(),
      metricsData: z.array(metric).nullish(),
    }),
  )
  .default([]);

const testRun = z.object({
  testCases,
  conversationalTestCases: testCases,
  testPassed: z.int().nullish(),
  testFailed: z.int().nullish(),
});

/** A metric that broke has `success: false` too. Only a score shows that it decided. */
function gradeOf({ name, success, score, reason, error }: z.output<typeof metric>): Grade {
  const grade = { grader: name, reason: error ?? reason ?? undefined };
  if (typeof error === "string" || typeof score !== "number") return { ...grade, answer: BROKE };
  if (typeof success === "boolean") return { ...grade, answer: success ? "accept" : "reject" };
  return { ...grade, answer: indecisive("the metric has no threshold, and so no verdict") };
}

export function readDeepEval(document: unknown, name: string): JudgeLog {
  const run = validate(testRun, document, `${name}: run`);
  const rows = [...run.testCases, ...run.conversationalTestCases].map((test) => {
    const fields = { name: test.name, ...test.additionalMetadata, ...test.metadata };
    // A case without a name gets a number.
    const isId =
      !/test_case_\d+$/.test(test.name) &&
      !Object.keys(fields).some((field) => ID_FIELD.test(field));
    const grades = (test.metricsData ?? []).map(gradeOf);
    return {
      id: isId ? test.name : null,
      fields,
      errored: false,
      seen: test.actualOutput ?? undefined,
      grades,
    };
  });
  const announced = (run.testPassed ?? 0) + (run.testFailed ?? 0);
  return { format: "deepeval", rows, incomplete: shortfall("test case", announced, rows.length) };
}
