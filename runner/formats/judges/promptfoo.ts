import * as z from "zod";
import { validate } from "../../../core/json/validate.ts";
import { plural } from "../../../core/text/format.ts";
import { anyObject, isObject } from "../json.ts";
import { type Answer, type Grade, indecisive, type JudgeLog, type JudgeRow } from "./judge-log.ts";

const fields = anyObject.nullish();

const gradingResult = z.object({
  pass: z.boolean().nullish(),
  score: z.number().nullish(),
  reason: z.unknown().optional(),
  assertion: z.object({ type: z.string().nullish(), metric: z.string().nullish() }).nullish(),
  metadata: fields,
  get componentResults() {
    return z.array(gradingResult.nullable()).nullish();
  },
});
type GradingResult = z.output<typeof gradingResult>;

const row = z.object({
  success: z.boolean(),
  failureReason: z.number().nullish(),
  error: z.unknown().optional(),
  gradingResult: gradingResult.nullish(),
  response: z.object({ error: z.unknown().optional(), output: z.unknown().optional() }).nullish(),
  provider: z.object({ id: z.string().nullish(), label: z.string().nullish() }).nullish(),
  prompt: z.object({ label: z.string().nullish() }).nullish(),
  promptIdx: z.int().nullish(),
  testIdx: z.int().nullish(),
  vars: fields,
  testCase: z.object({ vars: fields, metadata: fields }).nullish(),
});

const count = z.number().nullish();
const summary = z.object({
  results: z.array(row),
  stats: z.object({ successes: count, failures: count, errors: count }).nullish(),
});

export const isPromptfooRow = (value: unknown): boolean =>
  isObject(value) && "success" in value && ("gradingResult" in value || "testIdx" in value);

/** The summary is the file's `results`, or the whole file when it came from the Node API. */
export function promptfooSummaryOf(document: unknown): unknown {
  if (!isObject(document)) return undefined;
  return [document.results, document].find(
    (part) =>
      isObject(part) &&
      Array.isArray(part.results) &&
      ("evalId" in document || isPromptfooRow(part.results[0])),
  );
}

export function readPromptfoo(document: unknown, name: string): JudgeLog {
  const { results, stats } = validate(summary, document, `${name}: results`);
  const announced = (stats?.successes ?? 0) + (stats?.failures ?? 0) + (stats?.errors ?? 0);
  const incomplete =
    announced > results.length
      ? [`The file announces ${plural(announced, "result")} and holds ${results.length}.`]
      : [];
  // Rows are written as they finish. In test order, repeats are numbered alike on every reading.
  const ordered = results.toSorted((a, b) => (a.testIdx ?? 0) - (b.testIdx ?? 0));
  return { format: "promptfoo", rows: ordered.map(readRow), incomplete };
}

const ROW_ERRORED = 2;

function readRow(result: z.output<typeof row>): JudgeRow {
  const { gradingResult: grading, testCase, provider, promptIdx } = result;
  // `error` is also filled for a failed assertion, and older files have no failureReason.
  const errored =
    result.failureReason === ROW_ERRORED ||
    Boolean(result.response?.error) ||
    (!grading && Boolean(result.error));
  return {
    id: null,
    fields: { ...testCase?.metadata, ...testCase?.vars, ...result.vars },
    provider: provider?.label || provider?.id || "",
    prompt: result.prompt?.label || String(promptIdx ?? ""),
    errored,
    seen: typeof result.response?.output === "string" ? result.response.output : undefined,
    passed: result.success,
    grades: grading ? gradesOf(grading) : [],
  };
}

/** An assertion set is only a container. Its members appear inside it and again beside it. */
function gradesOf(result: GradingResult): Grade[] {
  const { type, metric } = result.assertion ?? {};
  const members = (result.componentResults ?? []).flatMap((part) => (part ? gradesOf(part) : []));
  if (!type || type === "assert-set") return members;
  const own = {
    grader: metric || type,
    alias: type,
    answer: answerOf(result, type),
    reason: typeof result.reason === "string" ? result.reason : undefined,
  };
  // Older versions copy the failed assertion onto the result that holds it.
  return members.some(({ grader }) => grader === own.grader) ? members : [own, ...members];
}

/** Before `graderError` existed, a broken judge showed only in the words of its reason. */
const BROKEN_JUDGE = [
  /^Could not (?:extract JSON|parse|perform remote grading)/,
  /^[\w -]{1,40} (?:produced|produced a) malformed response/,
  /^(?:No output|No embeddings? (?:returned|found)|Embedding not found|Unknown error.*)$/,
  /^API (?:call |response )?error\b|^(?:\w+ )?API key is not set|^Rate limit(?:ed| exceeded)/i,
  /^(?:Error|\w+Error): |^Error (?:parsing|calling|running)|^Invalid (?:category|response|option)/,
  /^Custom function threw error|^\w+ code execution failed|^Webhook error|^Moderation API error/,
];

function answerOf({ pass, score, reason, metadata }: GradingResult, type: string): Answer {
  const words = typeof reason === "string" ? reason.trim().slice(0, 200) : "";
  const looksBroken = !score && BROKEN_JUDGE.some((pattern) => pattern.test(words));
  if (metadata?.graderError || looksBroken) {
    return indecisive("the judge failed, or its reply could not be parsed");
  }
  if (typeof pass !== "boolean") return indecisive("the judge gave no verdict");
  // promptfoo passes a rubric whose judge left `pass` out, whatever its score.
  if (pass && score === 0 && type === "llm-rubric") {
    return indecisive("the rubric passed with a score of 0; give it a threshold");
  }
  return pass ? "accept" : "reject";
}
