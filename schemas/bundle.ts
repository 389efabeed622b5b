import * as z from "zod";
import { Checker, KindName, Outcome, RunId, Summary } from "./common.ts";
import { KeyId, Origin, Receipt } from "./receipts.ts";

export const BUNDLE_FORMAT = "catchproof.bundle/v1";

export const Bundle = z
  .object({
    format: z.literal(BUNDLE_FORMAT),
    origin: Origin,
    run: RunId,
    checkpoint: z.string().describe("A signed C2SP checkpoint that covers every entry."),
    entries: z
      .array(
        Receipt.extend({
          body: z.unknown().optional().describe("Absent only if an admin erased it."),
          index: z.int().min(0),
          proof: z.array(z.string()).max(64).describe("Inclusion hashes in base64, deepest first."),
        }),
      )
      .describe("In log order: the keys' history, the run, and the runs that it rests on."),
    openings: z
      .array(z.object({ run: RunId, opening: z.unknown() }))
      .describe("The plans that were left with the worker. A withheld one is in its reveal."),
  })
  .meta({ id: "Bundle", description: "Everything about a run, to be checked offline." });
export type Bundle = z.infer<typeof Bundle>;

export const Check = z.object({
  name: z.string(),
  status: z.enum(["passed", "failed", "skipped"]),
  detail: z.string(),
});
export type Check = z.infer<typeof Check>;

export const Verification = z
  .object({
    valid: z.boolean(),
    checks: z.array(Check),
    verdict: z
      .object({
        origin: Origin,
        run: RunId,
        kind: KindName,
        checker: Checker,
        classifierVersion: z.int(),
        outcome: Outcome,
        reasons: z.array(z.string()),
        result: z.unknown(),
        summary: Summary,
        sealer: KeyId,
        submitters: z.array(KeyId),
        withdrawn: z.boolean(),
      })
      .nullable()
      .describe("The recomputed verdict; null unless the proof holds."),
    caveats: z.array(z.string()).describe("What the proof does not show."),
  })
  .meta({ id: "Verification" });
export type Verification = z.infer<typeof Verification>;
