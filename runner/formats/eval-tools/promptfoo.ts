import * as z from "zod";
import { validate } from "../../../core/json/validate.ts";
import { errorWithin } from "../../../core/text/judge-errors.ts";
import { anything, fields, isObject, textOf } from "../json.ts";
import { endedEarly, ONE_WORD_TOKENS } from "../model-ending.ts";
import { mayTellOfError } from "../tables/failures.ts";
import type { Table } from "../tables/rows.ts";
import {
  BROKE,
  cutOff,
  faultOfWords,
  type Grade,
  indecisive,
  isIndecisive,
  type JudgeLog,
  type JudgeRow,
  MAY_HAVE_BROKEN,
  REFUSED,
  shortfall,
} from "./judge-log.ts";
import { isDecidedRubric, readsReply, verdictOf, type Writer } from "./promptfoo-verdict.ts";

const outcome = z.object({
  pass: z.boolean().nullish(),
  score: z.number().nullish(),
  reason: anything,
  error: anything,
  assertion: z
    .object({
      type: z.string().nullish(),
      metric: z.string().nullish(),
      value: anything,
      weight: anything,
      threshold: anything,
    })
    .nullish(),
  metadata: fields,
  namedScores: fields,
  tokensUsed: z.object({ total: anything, cached: anything }).nullish().catch(null),
});
type Result = z.output<typeof outcome> & {
  componentResults?: (Result | null)[] | null | undefined;
};

/** A test holds assertions and sets, a set holds assertions, and a script may give parts. */
const holding = <Part extends z.ZodType>(part: Part) =>
  outcome.extend({ componentResults: z.array(part.nullable()).nullish() });

const row = z.object({
  success: z.boolean(),
  failureReason: z.number().nullish(),
  error: anything,
  gradingResult: holding(holding(holding(outcome))).nullish(),
  response: z
    .object({
      error: anything,
      output: anything,
      finishReason: anything,
      isRefusal: anything,
      cached: anything,
      metadata: z
        .object({ error: anything, http: z.object({ status: anything }).nullish() })
        .nullish(),
      tokenUsage: z.object({ completion: z.number().nullish() }).nullish(),
    })
    .nullish(),
  provider: z.object({ id: z.string().nullish(), label: z.string().nullish() }).nullish(),
  prompt: z.object({ label: z.string().nullish(), raw: anything }).nullish(),
  promptIdx: z.int().nullish(),
  testIdx: z.int().nullish(),
  vars: fields,
  testCase: z.object({ vars: fields, metadata: fields }).nullish(),
});

const count = z.number().nullish();
const summary = z.object({
  results: z.array(row),
  stats: z.object({ successes: count, failures: count, errors: count }).nullish(),
  metadata: fields,
});

export function readPromptfoo(document: unknown, name: string): JudgeLog {
  const { results, stats, metadata } = validate(summary, document, `${name}: results`);
  const [major = 0, minor = 0] = String(metadata?.promptfooVersion).split(".").map(Number);
  const writer = {
    marksFailures: major > 0 || minor >= 126,
    marksDecisions: results.some(({ gradingResult }) =>
      partsOf(gradingResult).some(isDecidedRubric),
    ),
  };
  const announced = (stats?.successes ?? 0) + (stats?.failures ?? 0) + (stats?.errors ?? 0);
  // Rows are written as they finish. In test order, repeats are numbered alike on every reading.
  const ordered = results.toSorted((a, b) => (a.testIdx ?? 0) - (b.testIdx ?? 0));
  const rows = ordered.map((result) => readRow(result, writer));
  return { format: "promptfoo", rows, incomplete: shortfall("result", announced, rows.length) };
}

/** Its CSV and JSON Lines give a score where no judge did, and cannot always show it. */
export const isPromptfooTable = ({ columns }: Table): boolean =>
  columns.includes("gradingResult") ||
  ["Named Scores", "Grader Reason"].every((name) => columns.includes(name));

const ROW_ERRORED = 2;
const SCORING_BROKE = /^(?:Scoring function|Assertion aggregation) error/;

type Row = z.output<typeof row>;

/** Such a provider only hands the stored answer on, and an assertion is the judge. */
const echoes = ({ provider, response, vars, testCase }: Row): boolean =>
  provider?.id === "echo" ||
  // Any blank variable would equal an empty reply.
  (!response?.finishReason &&
    Boolean(response?.output) &&
    Object.values({ ...testCase?.vars, ...vars }).includes(response?.output));

/** What is wrong with the provider's reply, if the provider is the judge. */
function replyFault(result: Row): Partial<Grade> | undefined {
  const { isRefusal, finishReason, output, tokenUsage, metadata } = result.response ?? {};
  if (isRefusal) return { answer: REFUSED };
  if (Number(metadata?.http?.status) >= 400) return { answer: BROKE };
  if (!result.response || echoes(result)) return undefined;
  if (metadata?.error) return { answer: BROKE };
  const answer = String(output ?? "").trim() === "" ? BROKE : faultOfWords(output);
  if (answer) return { answer };
  const isOneWord =
    finishReason === "length" && (tokenUsage?.completion ?? Infinity) <= ONE_WORD_TOKENS;
  if (finishReason && endedEarly(finishReason) && !isOneWord)
    return { answer: cutOff(finishReason) };
  const namesError = /"error":\s*(?:"[^"]|\{"|true)/.test(`${output}`);
  return mayTellOfError(output) || errorWithin(output) || namesError
    ? { doubt: MAY_HAVE_BROKEN }
    : undefined;
}

const TEMPLATE = /\{[{%#]/;

/** promptfoo runs a variable as a template, and the verdict is then on another text. */
function wasRewritten({ testCase, prompt }: Row): boolean {
  const [label, sent] = [prompt?.label ?? "", textOf(prompt?.raw)];
  return Object.entries(testCase?.vars ?? {}).some(([name, value]) => {
    if (sent === undefined || typeof value !== "string" || !TEMPLATE.test(value)) return false;
    // A prompt's label is its template, unless the user gave it one.
    if (TEMPLATE.test(label) && !label.includes(name)) return false;
    const text = value.trim();
    return !sent.includes(text) && !sent.includes(JSON.stringify(text).slice(1, -1));
  });
}

const REWRITTEN = indecisive(
  "promptfoo ran the text as a template, and it did not reach the judge unchanged",
);

/** A provider's own cache covers only a part of the tokens. */
const wasCached = ({ metadata, tokensUsed }: Result): boolean =>
  Boolean(metadata?.cachedResponse) ||
  (Number(tokensUsed?.cached) > 0 && tokensUsed?.cached === tokensUsed?.total);

function readRow(result: Row, writer: Writer): JudgeRow {
  const { gradingResult: grading, testCase, provider, promptIdx, success } = result;
  // `error` is also filled for a failed assertion, and older files have no failureReason.
  const errored =
    result.failureReason === ROW_ERRORED ||
    Boolean(result.response?.error) ||
    (grading ? SCORING_BROKE.test(String(grading.reason)) : Boolean(result.error));
  const parts = grading && !grading.componentResults ? [grading] : ownPartsOf(grading);
  const fields = { ...testCase?.metadata, ...testCase?.vars, ...result.vars };
  const { output } = result.response ?? {};
  const said = isObject(output) ? JSON.stringify(output) : textOf(output);
  const reply = echoes(result) ? undefined : said;
  const [fault, isRewritten] = [replyFault(result), wasRewritten(result)];
  const grades = gradesIn(success, parts, writer).map((grade) => {
    if (isRewritten) return { ...grade, answer: REWRITTEN };
    const [, variable] = /^\s*\{\{\s*(\w+)[^{}]*\}\}\s*$/.exec(String(grade.target)) ?? [];
    const target = variable === undefined ? grade.target : fields[variable];
    return readsReply(grade.alias) ? { ...grade, reply, target, ...fault } : { ...grade, target };
  });
  return {
    id: null,
    fields,
    provider: provider?.label || provider?.id || "",
    prompt: result.prompt?.label || String(promptIdx ?? ""),
    errored,
    reason: textOf(result.error) ?? textOf(grading?.reason),
    passed: success,
    seen: textOf(output),
    isCached: Boolean(result.response?.cached) || partsOf(grading).some(wasCached),
    grades,
  };
}

const partsOf = (result: Result | null | undefined): Result[] =>
  result?.componentResults?.filter((part) => part !== null) ?? [];

/** promptfoo lists the parts of each part again, right after it. */
function ownPartsOf(result: Result | null | undefined): Result[] {
  const own: Result[] = [];
  let copies: Result[] = [];
  for (const part of partsOf(result)) {
    const copy = copies.shift();
    if (copy && copy.reason === part.reason && copy.pass === part.pass) continue;
    own.push(part);
    copies = partsOf(part);
  }
  return own;
}

/** A threshold or a scoring function lets a test or a set end otherwise than its parts did. */
function gradesIn(passed: boolean, parts: readonly Result[], writer: Writer): Grade[] {
  const grades = parts.flatMap((part) => gradesOf(part, writer));
  if (passed === parts.every(({ pass }) => pass)) return grades;
  return grades.map((grade) => ({ ...grade, overruled: passed ? "accept" : "reject" }));
}

function gradesOf(result: Result, writer: Writer): Grade[] {
  const { type, metric, value } = result.assertion ?? {};
  const reason = textOf(result.reason);
  if (type && type !== "assert-set") {
    const own = {
      grader: metric || type,
      alias: type,
      reason,
      word: reason,
      score: result.score,
      target: value,
      ...verdictOf(result, writer),
    };
    const parts = partsOf(result).flatMap((part) => gradesOf(part, writer));
    return [own, ...parts.filter(({ grader }) => grader !== own.grader)];
  }
  const members = gradesIn(result.pass === true, partsOf(result), writer);
  const set = isObject(result.metadata?.assertionSet) ? result.metadata.assertionSet : {};
  const name = textOf(set.metric) ?? metric;
  if (set.threshold === undefined || members.length === 0) return members;
  const answer =
    members.map((member) => member.answer).find(isIndecisive) ??
    (result.pass ? "accept" : "reject");
  const doubt = members.find((member) => member.doubt)?.doubt;
  return [{ grader: name || "assert-set", alias: "assert-set", answer, reason, doubt }, ...members];
}
