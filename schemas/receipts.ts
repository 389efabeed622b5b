import * as z from "zod";
import { Checker, KindName, Outcome, ProjectName, RunId, Sha256 } from "./common.ts";

export const PAYLOAD_TYPE = "application/vnd.in-toto+json";
export const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
export const PREDICATE_TYPE = "urn:catchproof:receipt:v1";

export const Envelope = z
  .object({
    payloadType: z.string().max(200),
    payload: z.string().describe("The statement, in base64."),
    signatures: z
      .array(z.object({ keyid: z.string().max(200).optional(), sig: z.string().max(200) }))
      .min(1)
      .max(16),
  })
  .meta({ id: "Envelope", description: "A DSSE envelope." });
export type Envelope = z.infer<typeof Envelope>;

export const KeyId = z.string().regex(/^[0-9a-f]{32}$/, "expected a key id of 32 hex digits");

const PublicKey = z.string().max(400).describe("Ed25519 or P-256, as base64 SPKI.");

export const Scope = z.enum(["admin", "seal", "submit", "decide", "read"]);
export type Scope = z.infer<typeof Scope>;

export const Origin = z
  .string()
  .regex(/^catchproof\/[a-z0-9_-]+\/[a-z0-9]{16,40}$/, "expected catchproof/PROJECT/RANDOM")
  .describe("The name of a project's log. It is fixed at creation and depends on no URL.");

const Label = z.string().max(200);

export const Provenance = z
  .strictObject({
    createdAt: z.iso.datetime({ offset: true }),
    codeSha: Label.nullable().default(null),
    modelVersions: z.record(Label, Label).default({}),
    branch: Label.optional(),
    seeds: z.array(z.number()).max(100).optional(),
    priceTableHash: Label.optional(),
    inputsHash: Label.optional(),
  })
  .meta({ id: "Provenance", description: "What the signer says of where a receipt came from." });
export type Provenance = z.infer<typeof Provenance>;

const NewKey = z.strictObject({
  publicKey: PublicKey,
  scopes: z.array(Scope).min(1).max(Scope.options.length),
  label: Label.default(""),
});

export const Visibility = z.enum(["public", "private"]);
export type Visibility = z.infer<typeof Visibility>;

export const Opening = z
  .strictObject({
    kind: KindName,
    plan: z.unknown(),
    salt: Sha256.describe("32 random bytes, in hex."),
  })
  .meta({ id: "Opening", description: "What a seal commits to." });
export type Opening = z.infer<typeof Opening>;

export const Withdrawal = z.strictObject({
  type: z.literal("withdraw"),
  reason: z.string().min(1).max(1000),
});

/** The body of each action. A statement's subject is the digest of its body. */
export const BODIES = {
  create: z.strictObject({ project: ProjectName, visibility: Visibility, key: NewKey }),
  "add-key": NewKey,
  "revoke-key": z.strictObject({ key: KeyId }),
  /** Names the key that signs checkpoints and verdicts from here on; its predecessor signs it. */
  "log-key": z.strictObject({ publicKey: PublicKey }),
  seal: z.strictObject({
    kind: KindName,
    checker: Checker,
    commitment: Sha256.describe("The digest of the opening."),
    brief: z.unknown().describe("The ids to answer, and what else the kind tells a runner."),
  }),
  evidence: z.unknown().describe("One part of the evidence, in the kind's own shape."),
  close: z.strictObject({ reason: z.string().max(1000).optional() }),
  reveal: z.unknown().describe("The opening of a withheld plan."),
  verdict: z.strictObject({
    run: RunId,
    kind: KindName,
    checker: Checker,
    classifierVersion: z.int().min(1),
    outcome: Outcome,
    reasons: z.array(z.string()),
    result: z.unknown().describe("The kind's own result; null if plan and evidence did not fit."),
    receipts: z.array(Sha256).describe("The run's receipts before this one, in log order."),
    precedents: z.array(Sha256).describe("The decisions that the plan rests on."),
  }),
  decide: z.looseObject({ type: z.string().max(64) }),
  erase: z.strictObject({ reason: z.string().min(1).max(1000) }),
  share: z.strictObject({
    id: Sha256.describe("The digest of the link's secret."),
    target: z
      .string()
      .max(210)
      .regex(/^(run|badge):./, "expected run:ID or badge:CHECKER"),
  }),
  unshare: z.strictObject({ id: Sha256 }),
  freeze: z.strictObject({ successor: PublicKey }),
} as const;

export type Action = keyof typeof BODIES;
export type Body<A extends Action> = z.infer<(typeof BODIES)[A]>;
export const Action = z.enum(Object.keys(BODIES) as [Action]);

export const Statement = z
  .object({
    _type: z.literal(STATEMENT_TYPE),
    subject: z.tuple([
      z.object({ name: z.string().optional(), digest: z.object({ sha256: Sha256 }) }),
    ]),
    predicateType: z.literal(PREDICATE_TYPE),
    predicate: z.strictObject({
      origin: Origin,
      action: Action,
      run: RunId.optional(),
      outcome: Outcome.optional().describe(
        "A verdict's, stated here too so that it outlives an erasure.",
      ),
      provenance: Provenance.optional().describe("Absent only in what the worker itself signs."),
    }),
  })
  .meta({ id: "Statement", description: "The in-toto statement inside a receipt's envelope." });
export type Statement = z.infer<typeof Statement>;

export const Receipt = z
  .object({ envelope: Envelope, body: z.unknown() })
  .meta({ id: "Receipt", description: "A signed statement, with the body that it is about." });
export type Receipt = z.infer<typeof Receipt>;

export const Submission = Receipt.extend({
  opening: z.unknown().optional().describe("With a seal: the opening, to leave with the worker."),
}).meta({ id: "Submission" });
export type Submission = z.infer<typeof Submission>;
