import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { Checker, KindName, Outcome, RunId, Standing, Summary } from "./common.ts";
import { Job } from "./keyless.ts";
import { KeyId, Origin, Receipt } from "./receipts.ts";

export const BUNDLE_FORMAT = "catchproof.bundle/v1";

export const Bundle = named(
  "Bundle",
  z.object({
    format: z.literal(BUNDLE_FORMAT),
    origin: Origin,
    run: RunId,
    checkpoint: described(z.string(), "A signed C2SP checkpoint that covers every entry."),
    contents: described(
      z.optional(z.string()),
      "A signed note in which the log lists the entries. Only older verdicts verify without it.",
    ),
    entries: described(
      z.array(
        z.extend(Receipt, {
          body: described(z.optional(z.unknown()), "Absent only if an admin erased it."),
          index: z.int().check(z.minimum(0)),
          proof: described(
            z.array(z.string()).check(z.maxLength(64)),
            "Inclusion hashes in base64, deepest first.",
          ),
        }),
      ),
      "In log order: the keys' history, the run, and the runs that it rests on.",
    ),
    openings: described(
      z.array(z.object({ run: RunId, opening: z.unknown() })),
      "The plans that were left with the worker. A withheld one is in its reveal.",
    ),
  }),
  "Everything about a run, to be checked offline.",
);
export type Bundle = z.infer<typeof Bundle>;

/** The checks that every bundle must pass, in the order in which they are made. */
export const PROOF_CHECKS = [
  "format",
  "pinned-key",
  "signatures",
  "erased",
  "bodies",
  "checkpoint",
  "inclusion",
  "key-history",
  "receipts",
  "order",
  "plan",
  "verdict",
  "precedents",
  "disclosures",
  "contents",
] as const;

export const Check = z.object({
  name: z.string(),
  status: z.enum(["passed", "failed", "skipped"]),
  detail: z.string(),
});
export type Check = z.infer<typeof Check>;

export const Verification = named(
  "Verification",
  z.object({
    valid: z.boolean(),
    checks: z.array(Check),
    verdict: described(
      z.nullable(
        z.object({
          origin: Origin,
          run: RunId,
          kind: KindName,
          checker: Checker,
          classifierVersion: z.int(),
          outcome: Outcome,
          standing: Standing,
          reasons: z.array(z.string()),
          result: z.unknown(),
          summary: Summary,
          sealer: KeyId,
          submitters: z.array(KeyId),
          withdrawn: z.boolean(),
          job: described(
            z.optional(z.nullable(Job)),
            "The sealing CI job, if jobs of its repository also sent all the evidence.",
          ),
        }),
      ),
      "The recomputed verdict; null unless the proof holds.",
    ),
    caveats: described(z.array(z.string()), "What the proof does not show."),
  }),
);
export type Verification = z.infer<typeof Verification>;
