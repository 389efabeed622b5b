import * as z from "zod";
import { validate } from "../../../core/json/validate.ts";
import { verdictNamed } from "../../../core/text/words.ts";
import { anyObject } from "../json.ts";
import { tellsOfError } from "../tables/failures.ts";
import { ID_FIELD } from "./choices.ts";
import {
  BROKE,
  checkedByReason,
  type Grade,
  indecisive,
  type JudgeLog,
  noVerdict,
  shortfall,
} from "./judge-log.ts";

const metric = z.object({
  name: z.string(),
  success: z.boolean().nullish(),
  score: z.number().nullish(),
  reason: z.string().nullish(),
  error: z.string().nullish(),
  verboseLogs: z.string().nullish(),
  evaluationCost: z.number().nullish(),
});

const testCases = z
  .array(
    z.object({
      name: z.string(),
      actualOutput: z.string().nullish(),
      expectedOutput: z.string().nullish(),
      context: z.array(z.unknown()).nullish(),
      retrievalContext: z.array(z.unknown()).nullish(),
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

/** Most metrics count the judge's verdicts, and give a score even where it gave none. */
const NO_VERDICTS = /\bVerdicts:\s*\[(?:\s*\{\s*"verdicts": \[\]\s*\},?)*\s*\]/;

/** A metric such as Bias rightly has none where the judge found nothing to weigh. */
const NOTHING_TO_WEIGH = /\b(?:Opinions|Claims|Advices|Misuses|PII|Violations)[\w ]*:\s*\[\s*\]/i;

/** Whether the judge gave fewer verdicts than it had things to weigh. The rest then count for the answer. */
function leftSomeOut(logs: string, contexts = 0): boolean {
  // A word that it does not know is dropped, and leaves this in the list.
  if (/^ {4}None,?$/m.test(logs)) return true;
  const [list = ""] =
    /^(?:Statements|Claims|Opinions|Prompt Instructions):\s*\[\n.*?^\]/ms.exec(logs) ?? [];
  const verdicts = logs.match(/"verdict":/g)?.length ?? 0;
  return verdicts > 0 && verdicts < (list.match(/^\s+"/gm)?.length ?? contexts);
}

/** Summarization takes any answer but a bare yes, even `Yes.`, for a no. */
const MISREAD_YES = /"(?:original|summary)_verdict": "(?!\s*yes\s*")\W*yes/i;

type TestCase = z.output<typeof testCases>[number];

/** A metric that broke has `success: false` too. Only a score shows that it decided. */
function gradeOf(given: z.output<typeof metric>, test: TestCase): Grade {
  const { name, success, score, reason, error, verboseLogs } = given;
  const grade = { grader: name, score, reason: error ?? reason ?? undefined };
  if (
    typeof error === "string" ||
    typeof score !== "number" ||
    score < 0 ||
    (score > 1 && name.endsWith("[GEval]"))
  )
    return { ...grade, answer: BROKE };
  const logs = verboseLogs ?? "";
  if (NO_VERDICTS.test(logs) && !(success && NOTHING_TO_WEIGH.test(logs)))
    return { ...grade, answer: indecisive("the judge gave the metric no verdicts to count") };
  if (MISREAD_YES.test(logs) || tellsOfError(logs)) return { ...grade, answer: BROKE };
  const weighed = new Map([
    ["Hallucination", test.context],
    ["Contextual Precision", test.retrievalContext],
  ]);
  if (leftSomeOut(logs, weighed.get(name)?.length) || (!success && /"verdicts": \[\]/.test(logs)))
    return { ...grade, answer: indecisive("the judge left some statements without a verdict") };
  if (typeof success === "boolean")
    return checkedByReason({ ...grade, answer: success ? "accept" : "reject" } as Grade);
  return { ...grade, answer: noVerdict("the metric has no threshold, and so no verdict") };
}

export function readDeepEval(document: unknown, name: string): JudgeLog {
  const run = validate(testRun, document, `${name}: run`);
  const rows = [...run.testCases, ...run.conversationalTestCases].map((test) => {
    // Where both outputs are verdicts, the metric compares a judge with its label.
    const outputs = { expected: test.expectedOutput, actual: test.actualOutput };
    const areVerdicts = Object.values(outputs).every((text) => verdictNamed(text ?? ""));
    const fields = {
      name: test.name,
      ...(areVerdicts && outputs),
      ...test.additionalMetadata,
      ...test.metadata,
    };
    // A case without a name gets a number.
    const isId =
      !/test_case_\d+$/.test(test.name) &&
      !Object.keys(fields).some((field) => ID_FIELD.test(field));
    const grades = (test.metricsData ?? []).map((given) => ({
      ...gradeOf(given, test),
      target: test.expectedOutput,
    }));
    return {
      id: isId ? test.name : null,
      fields,
      errored: false,
      seen: test.actualOutput ?? undefined,
      grades,
      // A cached metric costs 0, but so does a local model.
      ...(test.metricsData?.some(({ evaluationCost }) => evaluationCost === 0) && {
        isCached: "maybe" as const,
      }),
    };
  });
  const announced = (run.testPassed ?? 0) + (run.testFailed ?? 0);
  return { format: "deepeval", rows, incomplete: shortfall("test case", announced, rows.length) };
}
