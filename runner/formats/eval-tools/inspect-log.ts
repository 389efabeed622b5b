import { createHash } from "node:crypto";
import * as z from "zod";
import { anything, fields, type JsonObject } from "../json.ts";

// The parts of an Inspect log that are read.

const modelOutput = z.object({
  error: anything,
  completion: anything,
  choices: z
    .array(
      z.object({
        stop_reason: anything,
        stop_details: z.object({ type: anything }).nullish().catch(null),
        message: z
          .object({
            content: z.array(z.object({ refusal: anything })).catch([]),
            tool_calls: z.array(z.object({ parse_error: anything })).catch([]),
          })
          .nullish(),
      }),
    )
    .nullish(),
});

/** A digest, since a transcript is long. Each try gives its messages new ids. */
const question = z
  .unknown()
  .optional()
  .transform((messages) =>
    createHash("sha256")
      .update(
        JSON.stringify(messages ?? null, (name, value) => (name === "id" ? undefined : value)),
      )
      .digest("hex"),
  );

/** Only the events that open a scorer's turn, the calls to models, and logged warnings. */
const events = z
  .array(
    z
      .union([
        z.object({ event: z.literal("span_begin"), type: z.literal("scorer"), name: z.string() }),
        z.object({
          event: z.literal("logger"),
          message: z.object({
            level: z.enum(["warning", "error", "critical"]),
            message: z.string(),
          }),
        }),
        z.object({
          event: z.literal("model"),
          model: anything,
          cache: anything,
          tools: z.array(z.object({})).catch([]),
          input: question,
          input_refs: question,
          config: z.object({ max_tokens: z.number().nullish() }).nullish(),
          error: anything,
          output: modelOutput,
        }),
      ])
      .nullable()
      .catch(null),
  )
  .transform((all) => all.filter((event) => event !== null));

/** What a solver or a scorer noted about its judge, among the item's own fields. */
export const ofTheJudge = (members: JsonObject | null | undefined): JsonObject =>
  Object.fromEntries(
    Object.entries(members ?? {}).filter(([name]) =>
      /^(?:judge|grad(?:er|ing)|scor(?:er|ing))/i.test(name),
    ),
  );

/** All that is read of a sample, which leaves out its long transcript. */
export const inspectSample = z.object({
  id: z.union([z.string(), z.number()]),
  epoch: z.int().default(1),
  scores: fields,
  /** Logs of version 1 have one scorer. */
  score: fields,
  metadata: fields,
  store: fields.transform((store) => ofTheJudge(store)),
  error: anything,
  target: anything,
  limit: anything,
  invalidation: anything,
  output: modelOutput.nullish(),
  events: events.nullish(),
});
export type Sample = z.output<typeof inspectSample>;

export const inspectLog = z.object({
  status: z.string(),
  eval: z.object({
    dataset: z.object({ sample_ids: z.array(z.unknown()).nullish() }).nullish(),
    config: z.object({ epochs: z.int().nullish() }).nullish(),
  }),
  results: z.object({ total_samples: z.int().nullish() }).nullish(),
  samples: z.array(inspectSample).nullish(),
});
