import * as z from "zod/mini";
import { described } from "./annotate.ts";
import { ProjectName, RunId } from "./common.ts";
import { Envelope, Opening } from "./receipts.ts";

/** What an outbox keeps: evidence that the service has not acknowledged, and what is to follow it. */
export const Unsent = z.object({
  format: z.literal("catchproof.unsent/v1"),
  url: z.string(),
  project: ProjectName,
  /** Absent if the client had pinned none and could not ask. Nothing could be signed then. */
  logKey: z.optional(z.string()),
  run: RunId,
  provenance: described(z.looseObject({}), "For the parts that are yet to be signed."),
  parts: z.array(z.object({ body: z.unknown(), envelope: z.optional(Envelope) })),
  /** In place of parts: a grader's output whose meaning depends on the run's scale. */
  scores: z.optional(z.object({ name: z.string(), text: z.string(), choices: z.looseObject({}) })),
  close: z.optional(z.boolean()),
  reason: z.optional(z.string()),
  opening: z.optional(Opening),
});
export type Unsent = z.infer<typeof Unsent>;
