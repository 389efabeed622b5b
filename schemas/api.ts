import * as z from "zod";
import { Checker, KindName, Outcome, ProjectName, RunId, Sha256, Summary } from "./common.ts";
import {
  BODIES,
  Envelope,
  KeyId,
  Origin,
  Provenance,
  Receipt,
  Scope,
  Visibility,
} from "./receipts.ts";

const Position = z.int().min(0).describe("A position in the project's log, from 0.");

export const Project = z
  .object({
    project: ProjectName,
    origin: Origin,
    visibility: Visibility,
    logKey: z.string().describe("The key that signs checkpoints now, as a C2SP verifier key."),
    url: z.string(),
  })
  .meta({ id: "Project" });
export type Project = z.infer<typeof Project>;

export const Key = z
  .object({
    id: KeyId,
    publicKey: z.string(),
    scopes: z.array(Scope),
    label: z.string(),
    addedAt: Position,
    revokedAt: Position.nullable(),
  })
  .meta({ id: "Key" });
export type Key = z.infer<typeof Key>;

export const Share = z
  .object({ ...BODIES.share.shape, revoked: z.boolean() })
  .meta({ id: "Share" });
export type Share = z.infer<typeof Share>;

export const Proof = z
  .object({
    envelope: Envelope,
    entry: z.string().describe("The log entry, whose UTF-8 bytes are the Merkle leaf."),
    tlogProof: z.string().describe("Its inclusion proof and checkpoint, as a C2SP tlog-proof."),
  })
  .meta({ id: "Proof" });
export type Proof = z.infer<typeof Proof>;

export const LoggedDecision = z
  .object({ decision: BODIES.decide, key: KeyId, at: z.string(), receipt: Sha256 })
  .meta({ id: "LoggedDecision" });
export type LoggedDecision = z.infer<typeof LoggedDecision>;

/** What the worker says of a run beside the signed verdict. */
export const RunFacts = z.object({
  project: ProjectName,
  run: RunId,
  kind: KindName,
  checker: Checker,
  url: z.string(),
  answered: z.int(),
  total: z.int(),
  sealedAt: z.string().describe("By the worker's clock, which proves nothing."),
  closedAt: z.string().nullable(),
  sealer: KeyId,
  selfSubmitted: z.boolean().describe("One key both sealed the plan and submitted evidence."),
  provenance: Provenance.describe("The seal's."),
  decisions: z.array(LoggedDecision),
});
export type RunFacts = z.infer<typeof RunFacts>;

const ReusedIn = z.int().nullable().describe("Earlier runs that used some of the same plant ids.");

export const PendingRun = RunFacts.extend({
  state: z.enum(["open", "closed"]).describe("A closed run waits for its withheld plan."),
  outcome: z.null(),
  reasons: z.array(z.string()),
  result: z.null(),
}).meta({ id: "PendingRun" });
export type PendingRun = z.infer<typeof PendingRun>;

export const Verdict = RunFacts.extend({
  state: z.literal("judged"),
  ...BODIES.verdict.shape,
  summary: Summary,
  reusedIn: ReusedIn,
  proof: Proof,
}).meta({ id: "Verdict" });
export type Verdict<Result = unknown> = Omit<z.infer<typeof Verdict>, "result"> & {
  result: Result | null;
};

export const Run = z.discriminatedUnion("state", [PendingRun, Verdict]).meta({ id: "Run" });
export type Run<Result = unknown> = PendingRun | Verdict<Result>;

export const Acknowledgement = z
  .object({
    index: Position,
    receipt: Sha256,
    repeated: z.boolean().describe("It was logged before, and nothing has changed."),
    run: Run.optional().describe("The run as it stands now."),
    proof: Proof.optional().describe("Given for a seal."),
    reusedIn: ReusedIn.optional(),
  })
  .meta({ id: "Acknowledgement" });
export type Acknowledgement = Omit<z.infer<typeof Acknowledgement>, "run"> & { run?: Run };

export const Classification = z
  .object({
    kind: KindName,
    classifierVersion: z.int(),
    sealed: z.literal(false).describe("Nothing shows that the plan came before the evidence."),
    outcome: Outcome,
    reasons: z.array(z.string()),
    result: z.unknown(),
    summary: Summary,
  })
  .meta({ id: "Classification" });
export type Classification<Result = unknown> = Omit<z.infer<typeof Classification>, "result"> & {
  result: Result;
};

export const LogPage = z
  .object({
    entries: z.array(
      Receipt.extend({
        index: Position,
        body: z.unknown().optional().describe("Given for key changes and decisions."),
      }),
    ),
  })
  .meta({ id: "LogPage" });
export type LogPage = z.infer<typeof LogPage>;
