import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { Checker, KindName, Outcome, ProjectName, RunId, Sha256 } from "./common.ts";
import { Grant, Trust } from "./keyless.ts";

export const PAYLOAD_TYPE = "application/vnd.in-toto+json";
export const STATEMENT_TYPE = "https://in-toto.io/Statement/v1";
export const PREDICATE_TYPE = "urn:catchproof:receipt:v1";

export const Envelope = named(
  "Envelope",
  z.object({
    payloadType: z.string().check(z.maxLength(200)),
    payload: described(z.string(), "The statement, in base64."),
    signatures: z
      .array(
        z.object({
          keyid: z.optional(z.string().check(z.maxLength(200))),
          sig: z.string().check(z.maxLength(200)),
        }),
      )
      .check(z.minLength(1), z.maxLength(16)),
  }),
  "A DSSE envelope.",
);
export type Envelope = z.infer<typeof Envelope>;

export const KeyId = z
  .string()
  .check(z.regex(/^[0-9a-f]{32}$/, "expected a key id of 32 hex digits"));

const PublicKey = described(
  z.string().check(z.maxLength(400)),
  "Ed25519 or P-256, as base64 SPKI.",
);

export const Scope = z.enum(["admin", "seal", "submit", "decide", "read"]);
export type Scope = z.infer<typeof Scope>;

export const Origin = described(
  z
    .string()
    .check(
      z.regex(/^catchproof\/[a-z0-9_-]+\/[a-z0-9]{16,40}$/, "expected catchproof/PROJECT/RANDOM"),
    ),
  "The name of a project's log. It is fixed at creation and depends on no URL.",
);

const Label = z.string().check(z.maxLength(200));

export const Provenance = named(
  "Provenance",
  z.strictObject({
    createdAt: z.iso.datetime({ offset: true }),
    codeSha: z._default(z.nullable(Label), null),
    modelVersions: z._default(z.record(Label, Label), {}),
    branch: z.optional(Label),
    seeds: z.optional(z.array(z.number()).check(z.maxLength(100))),
    priceTableHash: z.optional(Label),
    inputsHash: z.optional(Label),
  }),
  "What the signer says of where a receipt came from.",
);
export type Provenance = z.infer<typeof Provenance>;

const NewKey = z.strictObject({
  publicKey: PublicKey,
  scopes: z.array(Scope).check(z.minLength(1), z.maxLength(Scope.options.length)),
  label: z._default(Label, ""),
});

export const Visibility = z.enum(["public", "private"]);
export type Visibility = z.infer<typeof Visibility>;

export const Opening = named(
  "Opening",
  z.strictObject({
    kind: KindName,
    plan: z.unknown(),
    salt: described(Sha256, "32 random bytes, in hex."),
  }),
  "What a seal commits to.",
);
export type Opening = z.infer<typeof Opening>;

export const Withdrawal = z.strictObject({
  type: z.literal("withdraw"),
  reason: z.string().check(z.minLength(1), z.maxLength(1000)),
});

/** The body of each action. A statement's subject is the digest of its body. */
export const BODIES = {
  create: z.strictObject({ project: ProjectName, visibility: Visibility, key: NewKey }),
  "add-key": NewKey,
  "revoke-key": z.strictObject({ key: KeyId }),
  /** Names the key that signs checkpoints and verdicts from here on; its predecessor signs it. */
  "log-key": z.strictObject({ publicKey: PublicKey }),
  trust: Trust,
  distrust: z.strictObject({ trust: Sha256 }),
  grant: Grant,
  seal: z.strictObject({
    kind: KindName,
    checker: Checker,
    commitment: described(Sha256, "The digest of the opening."),
    brief: described(z.unknown(), "The ids to answer, and what else the kind tells a runner."),
  }),
  evidence: described(z.unknown(), "One part of the evidence, in the kind's own shape."),
  close: z.strictObject({ reason: z.optional(z.string().check(z.maxLength(1000))) }),
  reveal: described(z.unknown(), "The opening of a withheld plan."),
  verdict: z.strictObject({
    run: RunId,
    kind: KindName,
    checker: Checker,
    classifierVersion: z.int().check(z.minimum(1)),
    outcome: Outcome,
    reasons: z.array(z.string()),
    result: described(z.unknown(), "The kind's own result; null if plan and evidence did not fit."),
    receipts: described(z.array(Sha256), "The run's receipts before this one, in log order."),
    precedents: described(z.array(Sha256), "The decisions that the plan rests on."),
  }),
  decide: z.looseObject({ type: z.string().check(z.maxLength(64)) }),
  erase: z.strictObject({ reason: z.string().check(z.minLength(1), z.maxLength(1000)) }),
  share: z.strictObject({
    id: described(Sha256, "The digest of the link's secret."),
    target: z
      .string()
      .check(z.maxLength(210), z.regex(/^(run|badge):./, "expected run:ID or badge:CHECKER")),
    label: described(z.optional(Label), "Whom or what the link is for."),
  }),
  unshare: z.strictObject({ id: Sha256 }),
  configure: z.strictObject({ defaultBranch: z.nullable(Label.check(z.minLength(1))) }),
  freeze: z.strictObject({ successor: PublicKey }),
} as const;

export type Action = keyof typeof BODIES;
export type Body<A extends Action> = z.infer<(typeof BODIES)[A]>;
export const Action = z.enum(Object.keys(BODIES) as [Action]);

/** The worker's own key holds `log`, which no receipt can grant. */
export type Authority = Scope | "log";

/** Who may sign each action (any one scope will do), and whether it is about a run. */
export const ACTION_RULES: Record<Action, { scopes: readonly Authority[]; aboutRun: boolean }> = {
  create: { scopes: ["admin"], aboutRun: false },
  "add-key": { scopes: ["admin"], aboutRun: false },
  "revoke-key": { scopes: ["admin"], aboutRun: false },
  "log-key": { scopes: ["log"], aboutRun: false },
  trust: { scopes: ["admin"], aboutRun: false },
  distrust: { scopes: ["admin"], aboutRun: false },
  grant: { scopes: ["log"], aboutRun: false },
  seal: { scopes: ["seal"], aboutRun: true },
  evidence: { scopes: ["submit"], aboutRun: true },
  close: { scopes: ["seal", "admin"], aboutRun: true },
  reveal: { scopes: ["seal", "admin"], aboutRun: true },
  verdict: { scopes: ["log"], aboutRun: true },
  decide: { scopes: ["decide"], aboutRun: true },
  erase: { scopes: ["admin"], aboutRun: true },
  share: { scopes: ["admin"], aboutRun: false },
  unshare: { scopes: ["admin"], aboutRun: false },
  configure: { scopes: ["admin"], aboutRun: false },
  freeze: { scopes: ["admin"], aboutRun: false },
};

export const Statement = named(
  "Statement",
  z.object({
    _type: z.literal(STATEMENT_TYPE),
    subject: z.tuple([
      z.object({
        name: z.optional(z.string()),
        digest: z.object({ sha256: Sha256 }),
        annotations: described(
          z.optional(z.object({ listed: z.optional(z.boolean()) })),
          "`listed` in a verdict: its bundles must carry the log's signed list of their entries.",
        ),
      }),
    ]),
    predicateType: z.literal(PREDICATE_TYPE),
    predicate: z
      .strictObject({
        origin: Origin,
        action: Action,
        run: z.optional(RunId),
        outcome: described(
          z.optional(Outcome),
          "A verdict's, stated here too so that it outlives an erasure.",
        ),
        provenance: described(
          z.optional(Provenance),
          "Absent only in what the worker itself signs.",
        ),
      })
      .check(
        z.refine(({ action, run }) => ACTION_RULES[action].aboutRun === (run !== undefined), {
          path: ["run"],
          message: "must be given for an action about a run, and only then",
        }),
        z.refine(({ action, outcome }) => (action === "verdict") === (outcome !== undefined), {
          path: ["outcome"],
          message: "belongs to a verdict, which the worker alone signs",
        }),
        z.refine(
          ({ action, provenance }) =>
            provenance !== undefined || ACTION_RULES[action].scopes.includes("log"),
          { path: ["provenance"], message: "is missing" },
        ),
      ),
  }),
  "The in-toto statement inside a receipt's envelope.",
);
export type Statement = z.infer<typeof Statement>;

export const Receipt = named(
  "Receipt",
  z.object({ envelope: Envelope, body: z.unknown() }),
  "A signed statement, with the body that it is about.",
);
export type Receipt = z.infer<typeof Receipt>;

export const Submission = named(
  "Submission",
  z.extend(Receipt, {
    opening: described(
      z.optional(z.unknown()),
      "With a seal: the opening, to leave with the worker.",
    ),
  }),
);
export type Submission = z.infer<typeof Submission>;
