import * as z from "zod";
import { validate } from "../../../core/json/validate.ts";
import { plural, quote } from "../../../core/text/format.ts";
import { anyObject, isObject } from "../json.ts";
import { type Answer, type Grade, indecisive, type JudgeLog } from "./judge-log.ts";

const fields = anyObject.nullish();

const sample = z.object({
  id: z.union([z.string(), z.number()]),
  epoch: z.int().default(1),
  scores: fields,
  /** Logs of version 1 have one scorer. */
  score: fields,
  metadata: fields,
  error: z.unknown().optional(),
});

const inspectLog = z.object({
  status: z.string(),
  eval: z.object({
    dataset: z.object({ sample_ids: z.array(z.unknown()).nullish() }).nullish(),
    config: z.object({ epochs: z.int().nullish() }).nullish(),
  }),
  results: z.object({ total_samples: z.int().nullish() }).nullish(),
  samples: z.array(sample).nullish(),
});

export const isInspectLog = (document: unknown): boolean =>
  isObject(document) && isObject(document.eval) && "status" in document;

export function readInspect(document: unknown, name: string): JudgeLog {
  const log = validate(inspectLog, document, `${name}: log`);
  const samples = log.samples ?? [];
  const planned = (log.eval.dataset?.sample_ids?.length ?? 0) * (log.eval.config?.epochs ?? 1);
  const announced = Math.max(planned, log.results?.total_samples ?? 0);

  const incomplete: string[] = [];
  if (log.status !== "success") incomplete.push(`The log's status is ${quote(log.status)}.`);
  if (samples.length === 0) {
    incomplete.push("The log holds no samples. Was it written with --no-log-samples?");
  } else if (announced > samples.length) {
    incomplete.push(
      `The log announces ${plural(announced, "sample")} and holds ${samples.length}.`,
    );
  }
  const rows = samples.map(({ id, epoch, scores, score, metadata, error }) => ({
    id: String(id),
    fields: metadata ?? {},
    epoch,
    errored: Boolean(error),
    grades: Object.entries(scores ?? (score ? { score } : {})).flatMap(gradesOf),
  }));
  return { format: "inspect", rows, incomplete };
}

/** A score that is an object holds several, which are named `scorer.key`. */
function gradesOf([scorer, score]: [string, unknown]): Grade[] {
  const { value, explanation, metadata } = isObject(score) ? score : { value: null };
  // Older versions grade a reply that they cannot parse as incorrect.
  const unparsed =
    (isObject(metadata) && Boolean(metadata.unscored_reason)) ||
    (typeof explanation === "string" && explanation.startsWith("Grade not found in model output"));
  const reason = typeof explanation === "string" ? explanation : undefined;
  const read = (part: unknown): Answer =>
    unparsed ? indecisive("the judge failed, or its reply could not be parsed") : answerOf(part);
  if (!isObject(value)) return [{ grader: scorer, answer: read(value), reason }];
  return Object.entries(value).map(([key, part]) => ({
    grader: `${scorer}.${key}`,
    alias: scorer,
    answer: read(part),
    reason,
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
