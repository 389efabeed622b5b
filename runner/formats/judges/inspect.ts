import * as z from "zod";
import { validate } from "../../../core/json/validate.ts";
import { quote } from "../../../core/text/format.ts";
import { anyObject, isObject, type JsonObject, textOf } from "../json.ts";
import {
  type Answer,
  BROKE,
  type Grade,
  indecisive,
  type JudgeLog,
  shortfall,
} from "./judge-log.ts";

const fields = anyObject.nullish();
const anything = z.unknown().optional();

const modelOutput = z.object({
  error: anything,
  choices: z.array(z.object({ stop_reason: anything })).nullish(),
});

/** Only the events that open a scorer's turn, and the calls to models. */
const events = z
  .array(
    z
      .union([
        z.object({ event: z.literal("span_begin"), type: z.literal("scorer"), name: z.string() }),
        z.object({
          event: z.literal("model"),
          config: z.object({ max_tokens: z.number().nullish() }).nullish(),
          output: modelOutput,
        }),
      ])
      .nullable()
      .catch(null),
  )
  .transform((all) => all.filter((event) => event !== null));

/** All that is read of a sample, which leaves out its long transcript. */
export const inspectSample = z.object({
  id: z.union([z.string(), z.number()]),
  epoch: z.int().default(1),
  scores: fields,
  /** Logs of version 1 have one scorer. */
  score: fields,
  metadata: fields,
  error: anything,
  limit: anything,
  invalidation: anything,
  output: modelOutput.nullish(),
  events: events.nullish(),
});
type Sample = z.output<typeof inspectSample>;

const inspectLog = z.object({
  status: z.string(),
  eval: z.object({
    dataset: z.object({ sample_ids: z.array(z.unknown()).nullish() }).nullish(),
    config: z.object({ epochs: z.int().nullish() }).nullish(),
  }),
  results: z.object({ total_samples: z.int().nullish() }).nullish(),
  samples: z.array(inspectSample).nullish(),
});

export function readInspect(document: unknown, name: string): JudgeLog {
  const log = validate(inspectLog, document, `${name}: log`);
  const samples = log.samples ?? [];
  const planned = (log.eval.dataset?.sample_ids?.length ?? 0) * (log.eval.config?.epochs ?? 1);
  const incomplete =
    samples.length === 0
      ? ["The log holds no samples. Was it written with --no-log-samples?"]
      : shortfall("sample", Math.max(planned, log.results?.total_samples ?? 0), samples.length);
  if (log.status !== "success") incomplete.unshift(`The log's status is ${quote(log.status)}.`);
  const rows = samples.map((sample) => {
    const { id, epoch, scores, score, metadata, error } = sample;
    return {
      id: String(id),
      fields: metadata ?? {},
      epoch,
      errored: Boolean(error),
      reason: textOf(isObject(error) ? error.message : error),
      grades: Object.entries(scores ?? (score ? { score } : {})).flatMap(([scorer, given]) =>
        gradesOf(scorer, isObject(given) ? given : {}, sample),
      ),
    };
  });
  return { format: "inspect", rows, incomplete };
}

const CUT_OFF = /^(?:max_tokens|model_length|content_filter)$/;
/** How versions without `reason` explain an incorrect grade that they gave to an unreadable reply. */
const UNREAD = /^(?:Grade not found in model output|Scoring pattern not matched in output)/;

/** A scorer that asks for no more than this wants one word, and cuts the reply on purpose. */
const ONE_WORD_TOKENS = 5;

function cutOff(reply: Sample["output"]): Answer | undefined {
  const stop = String(reply?.choices?.[0]?.stop_reason);
  return CUT_OFF.test(stop) ? indecisive(`the model's reply was cut off (${stop})`) : undefined;
}

/** Scorers run in turn, so a call belongs to the last that began. */
function cutOffFor(scorer: string, { events }: Sample): Answer | undefined {
  let running: string | undefined;
  for (const event of events ?? []) {
    if (event.event === "span_begin") running = event.name;
    else if (running === scorer && (event.config?.max_tokens ?? Infinity) > ONE_WORD_TOKENS) {
      const fault = cutOff(event.output);
      if (fault) return fault;
    }
  }
  return undefined;
}

/** Inspect scores a sample even when no judge decided. This says why the value is not a verdict. */
function faultOf(score: JsonObject, { limit, invalidation, output }: Sample): Answer | undefined {
  const metadata = isObject(score.metadata) ? score.metadata : {};
  if (invalidation) return indecisive("the sample was invalidated");
  if (limit) return indecisive("a limit cut the sample off");
  if (Array.isArray(score.history) && score.history.length > 0) {
    return indecisive("the score was edited after the run");
  }
  // A model grader keeps its transcript, and does decide on an empty answer. Any other scorer
  // reads the model's output, so there the model is the judge.
  const graded = "grading" in metadata;
  const reason = graded && score.reason === "no_response" ? undefined : score.reason;
  if (reason) return indecisive(`the scorer gave the reason ${quote(String(reason))}`);
  if (metadata.unscored_reason || metadata.error || UNREAD.test(String(score.explanation)))
    return BROKE;
  if (graded) return undefined;
  if (output?.error || (score.answer === "" && score.explanation === "")) return BROKE;
  return cutOff(output);
}

/** A score that is an object holds several, which are named `scorer.key`. */
function gradesOf(scorer: string, score: JsonObject, sample: Sample): Grade[] {
  const fault = faultOf(score, sample) ?? cutOffFor(scorer, sample);
  const grade = (value: unknown) => ({
    answer: fault ?? answerOf(value),
    word: fault ? undefined : value,
    reason: textOf(score.explanation),
  });
  if (!isObject(score.value)) return [{ grader: scorer, ...grade(score.value) }];
  return Object.entries(score.value).map(([key, part]) => ({
    grader: `${scorer}.${key}`,
    alias: scorer,
    ...grade(part),
  }));
}

const WORDS = new Map<string, Answer>([
  ["c", "accept"],
  ["yes", "accept"],
  ["true", "accept"],
  ["i", "reject"],
  ["no", "reject"],
  ["false", "reject"],
  ["p", "partial"],
  ["n", indecisive("the grade is N, for no answer")],
]);

function answerOf(value: unknown): Answer {
  if (value === null || value === undefined) return indecisive("the sample is unscored");
  if (Array.isArray(value) || isObject(value)) return indecisive("the score is not a single value");
  const word = String(value).trim().toLowerCase();
  const isNumber = /^[-+]?[\d.]+(?:e[-+]?\d+)?$/.test(word) && Number.isFinite(Number(word));
  if (isNumber) return Number(word);
  return WORDS.get(word) ?? indecisive("the grade is not C, I, P, N, yes, no or a number");
}
