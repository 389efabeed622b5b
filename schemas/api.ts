import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import {
  Checker,
  KindName,
  Outcome,
  ProjectName,
  RunId,
  Sha256,
  Standing,
  Summary,
} from "./common.ts";
import { Job } from "./keyless.ts";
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

const Position = described(z.int().check(z.minimum(0)), "A position in the project's log, from 0.");

export const Project = named(
  "Project",
  z.object({
    project: ProjectName,
    origin: Origin,
    visibility: Visibility,
    defaultBranch: described(z.nullable(z.string()), "If null, badges follow main or master."),
    logKey: described(z.string(), "The key that signs checkpoints now, as a C2SP verifier key."),
    url: z.string(),
  }),
);
export type Project = z.infer<typeof Project>;

export const Key = named(
  "Key",
  z.object({
    id: KeyId,
    publicKey: z.string(),
    scopes: z.array(Scope),
    label: z.string(),
    addedAt: Position,
    revokedAt: z.nullable(Position),
  }),
);
export type Key = z.infer<typeof Key>;

export const Share = named(
  "Share",
  z.extend(BODIES.share, {
    revoked: described(z.boolean(), "The link was revoked, or the key that made it was."),
    key: described(KeyId, "The key that made it."),
    keyLabel: z.string(),
    createdAt: described(z.string(), "The time that its maker stated."),
  }),
);
export type Share = z.infer<typeof Share>;

export const Proof = named(
  "Proof",
  z.object({
    envelope: Envelope,
    entry: described(z.string(), "The log entry, whose UTF-8 bytes are the Merkle leaf."),
    tlogProof: described(z.string(), "Its inclusion proof and checkpoint, as a C2SP tlog-proof."),
  }),
);
export type Proof = z.infer<typeof Proof>;

export const LoggedDecision = named(
  "LoggedDecision",
  z.object({ decision: BODIES.decide, key: KeyId, at: z.string(), receipt: Sha256 }),
);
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
  sealedAt: described(z.string(), "By the worker's clock, which proves nothing."),
  closedAt: z.nullable(z.string()),
  sealer: KeyId,
  selfSubmitted: described(z.boolean(), "One key both sealed the plan and submitted evidence."),
  provenance: described(Provenance, "The seal's."),
  job: described(z.optional(z.nullable(Job)), "The CI job that sealed it, as its provider says."),
  decisions: z.array(LoggedDecision),
  standing: described(
    z.optional(Standing),
    "Gate on this: `outcome` is signed, and never changes.",
  ),
  lostBaseline: described(
    z.optional(z.nullable(RunId)),
    "A run that the plan rests on, which has been withdrawn or erased.",
  ),
  waiting: described(z.optional(z.boolean()), "A person still has to decide something."),
});
export type RunFacts = z.infer<typeof RunFacts>;

const ReusedIn = described(
  z.nullable(z.int()),
  "Earlier runs that used some of the same plant ids.",
);

export const PendingRun = named(
  "PendingRun",
  z.extend(RunFacts, {
    state: described(z.enum(["open", "closed"]), "A closed run waits for its withheld plan."),
    outcome: z.null(),
    reasons: z.array(z.string()),
    result: z.null(),
  }),
);
export type PendingRun = z.infer<typeof PendingRun>;

export const Verdict = named(
  "Verdict",
  z.extend(RunFacts, {
    state: z.literal("judged"),
    ...BODIES.verdict.shape,
    summary: Summary,
    reusedIn: ReusedIn,
    proof: Proof,
  }),
);
export type Verdict<Result = unknown> = Omit<z.infer<typeof Verdict>, "result"> & {
  result: Result | null;
};

export const Run = named("Run", z.discriminatedUnion("state", [PendingRun, Verdict]));
export type Run<Result = unknown> = PendingRun | Verdict<Result>;

export const Acknowledgement = named(
  "Acknowledgement",
  z.object({
    index: Position,
    receipt: Sha256,
    repeated: described(z.boolean(), "It was logged before, and nothing has changed."),
    run: described(z.optional(Run), "The run as it stands now."),
    proof: described(z.optional(Proof), "Given for a seal."),
    reusedIn: z.optional(ReusedIn),
    disclosedPlants: described(
      z.optional(z.int()),
      "For a seal: its plants that an earlier run disclosed.",
    ),
    copies: described(
      z.optional(z.array(RunId)),
      "Given for an erasure: the runs that still hold a copy of this one, as their baseline.",
    ),
  }),
);
export type Acknowledgement = Omit<z.infer<typeof Acknowledgement>, "run"> & { run?: Run };

export const Classification = named(
  "Classification",
  z.object({
    kind: KindName,
    classifierVersion: z.int(),
    sealed: described(z.literal(false), "Nothing shows that the plan came before the evidence."),
    outcome: Outcome,
    reasons: z.array(z.string()),
    result: z.unknown(),
    summary: Summary,
  }),
);
export type Classification<Result = unknown> = Omit<z.infer<typeof Classification>, "result"> & {
  result: Result;
};

export const LogPage = named(
  "LogPage",
  z.object({
    entries: z.array(
      z.extend(Receipt, {
        index: Position,
        body: described(z.optional(z.unknown()), "Given for key changes and decisions."),
      }),
    ),
  }),
);
export type LogPage = z.infer<typeof LogPage>;

export const RunBodies = named(
  "RunBodies",
  z.object({
    runs: z.array(
      z.object({
        run: RunId,
        bodies: described(
          z.record(Sha256, z.unknown()),
          "By digest. Before a verdict, only the seal's.",
        ),
      }),
    ),
    next: described(z.nullable(Position), "The `start` of the next page; null on the last."),
  }),
  "The bodies of small runs, for an audit. A large run is left out: its bundle has them.",
);
