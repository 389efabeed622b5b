import { digestOf } from "../core/crypto/hash.ts";
import { ValidationError } from "../core/errors.ts";
import { validate } from "../core/json/validate.ts";
import { KINDS } from "../core/kinds/index.ts";
import type { Checkpoint } from "../core/log/checkpoint.ts";
import { checkBody } from "../core/receipts/receipts.ts";
import { isWithdrawal } from "../core/runs/decisions.ts";
import { checkerName } from "../core/runs/judge.ts";
import { examineBundle, type ProvenRun } from "../core/verify/bundle.ts";
import { Replay, type ReplayedRun } from "../core/verify/replay.ts";
import { LogPage } from "../schemas/api.ts";
import type { Bundle } from "../schemas/bundle.ts";
import type { KindName, Outcome } from "../schemas/common.ts";
import { BODIES, type Receipt } from "../schemas/receipts.ts";
import { ApiError, LogConflictError } from "./errors.ts";
import { type ClientOptions, Session } from "./session.ts";

export interface AuditedRun {
  run: string;
  kind: KindName | null;
  checker: string | null;
  /** The time that its sealer stated. */
  sealedAt: string;
  /** `abandoned` was never closed, or never revealed. `erased` keeps its signed outcome. `unproven` has a fault. */
  state: "verified" | "abandoned" | "erased" | "unproven";
  outcome: Outcome | null;
  withdrawn: boolean;
}

export interface Audit {
  valid: boolean;
  origin: string;
  /** The log's size, or null if its checkpoint could not be trusted. */
  entries: number | null;
  /** The size of the remembered checkpoint that it extends; null on a first look. */
  extends: number | null;
  faults: string[];
  runs: AuditedRun[];
  /** If the log shrank or forked: the two signed checkpoints that show it. */
  conflict: { code: "log_shrank" | "log_forked"; remembered: string; offered: string } | null;
}

export interface AuditOptions extends ClientOptions {
  logKey: string;
  onProgress?: (text: string) => void;
}

type Finding = Pick<AuditedRun, "kind" | "checker" | "state" | "outcome">;

const PAGE = 1000;

/** The service failed to back its own log, as opposed to being out of reach. */
const isFault = (error: unknown): error is Error =>
  error instanceof ValidationError ||
  (error instanceof ApiError && error.status !== 429 && error.status !== 503);

class Auditor {
  readonly #session: Session;
  readonly #logKey: string;
  /** The places of the erased decisions that a plan could rest on, by digest. */
  readonly #erasedDecisions = new Map<string, { index: number; kind: KindName }>();
  #digests: readonly string[] = [];
  readonly #progress: (text: string) => void;
  /** The decisions on each topic. A run's decisions are known once the run has been verified. */
  readonly #topics = new Map<string, { index: number }[]>();

  constructor(session: Session, logKey: string, progress: (text: string) => void = () => {}) {
    this.#session = session;
    this.#logKey = logKey;
    this.#progress = progress;
  }

  async replay(checkpoint: Checkpoint): Promise<Replay> {
    const replay = new Replay(checkpoint.origin);
    this.#digests = replay.digests;
    while (replay.size < checkpoint.size) {
      this.#progress(`Replaying the log: ${replay.size} of ${checkpoint.size} entries`);
      const limit = Math.min(PAGE, checkpoint.size - replay.size);
      const { entries } = validate(
        LogPage,
        await this.#session.json(`/log/entries?start=${replay.size}&limit=${limit}`),
        "log",
      );
      if (entries.length === 0)
        throw new ValidationError(`The service withholds the log from entry ${replay.size} on.`);
      for (const entry of entries) await replay.add(entry);
    }
    if (await replay.leadsTo(checkpoint)) return replay;
    throw new ValidationError(
      "The entries that the service gave are not the ones that its checkpoint signs.",
    );
  }

  async run(logged: ReplayedRun, faults: string[]): Promise<AuditedRun> {
    const { run, seal, decisions } = logged;
    const known = {
      run,
      sealedAt: seal.at,
      withdrawn: decisions.some(({ body }) => isWithdrawal(body)),
    };
    try {
      if (logged.stage !== "erase" && decisions.some(({ body }) => body === undefined))
        throw new ValidationError("The service withholds a decision about it.");
      return {
        ...known,
        ...(await (logged.stage === "verdict" ? this.#judged(logged) : this.#bySeal(logged))),
      };
    } catch (error) {
      if (!isFault(error)) throw error;
      faults.push(`${run}: ${error.message}`);
      return { ...known, kind: null, checker: null, state: "unproven", outcome: null };
    }
  }

  /** For a run that has no verdict, or whose verdict can no longer be recomputed. */
  async #bySeal({ run, seal, verdict, decisions, stage }: ReplayedRun): Promise<Finding> {
    const { body } = await this.#session.json<Receipt>(`/runs/${run}/seal`);
    await checkBody(seal, body);
    const { kind, checker } = validate(BODIES.seal, body, "seal");
    if (stage === "erase" && KINDS[kind].decisions)
      for (const { index, receipt } of decisions)
        this.#erasedDecisions.set(receipt.digest, { index, kind });
    return {
      kind,
      checker,
      state: verdict ? "erased" : "abandoned",
      outcome: verdict?.outcome ?? null,
    };
  }

  async #judged(logged: ReplayedRun): Promise<Finding> {
    const bundle = await this.#session.json(`/runs/${logged.run}/bundle`);
    const { verification, proven } = await examineBundle(bundle, { logKey: this.#logKey });
    const failed = verification.checks.find(({ status }) => status === "failed");
    if (failed?.name === "erased") {
      const finding = await this.#bySeal(logged);
      if (await this.#restsOnErased(logged, finding.kind, bundle as Bundle)) return finding;
    }
    if (!proven)
      throw new ValidationError(`Its bundle fails the check "${failed?.name}". ${failed?.detail}`);

    const { verdict, verdictEntry } = proven.run;
    if ([...verdict.receipts, verdictEntry.receipt.digest].join() !== logged.digests.join()) {
      throw new ValidationError(
        "Its verdict does not list exactly the receipts that the log holds.",
      );
    }
    // Otherwise its keys and decisions could come from another history under the same log key.
    const astray = proven.entries.find(
      ({ index, receipt }) =>
        index <= verdictEntry.index && this.#digests[index] !== receipt.digest,
    );
    if (astray)
      throw new ValidationError(`Entry ${astray.index} of its bundle is not the log's own.`);
    await this.#checkPrecedents(logged, proven);
    return {
      kind: verdict.kind,
      checker: verdict.checker,
      state: "verified",
      outcome: verdict.outcome,
    };
  }

  async #restsOnErased(
    { seal, verdict }: ReplayedRun,
    kind: KindName | null,
    { entries }: Bundle,
  ): Promise<boolean> {
    for (const { body } of entries) {
      const parsed = BODIES.verdict.safeParse(body);
      if (!parsed.success || (await digestOf(body)) !== verdict?.bodyDigest) continue;
      return parsed.data.precedents.some((digest) => {
        const decision = this.#erasedDecisions.get(digest);
        return decision?.kind === kind && decision.index < seal.index;
      });
    }
    return false;
  }

  /** A bundle shows that its decisions were made. Only the whole log shows that they were the last. */
  async #checkPrecedents(
    { seal, decisions }: ReplayedRun,
    { run, judged, citedAt }: ProvenRun,
  ): Promise<void> {
    const topics =
      judged.inputs &&
      (await run.kind.decisions?.topicsOf(judged.inputs.plan, checkerName(run.seal.checker)));
    for (const topic of topics || []) {
      const last = this.#topics
        .get(topic)
        ?.filter(({ index }) => index < seal.index)
        .sort((a, b) => a.index - b.index)
        .at(-1);
      // It may cite a later one still, about a run that can no longer be recomputed.
      if (last && last.index > (citedAt.get(topic) ?? -1)) {
        throw new ValidationError(`Its plan passes over the decision at entry ${last.index}.`);
      }
    }
    for (const entry of decisions.filter(({ body }) => !isWithdrawal(body))) {
      const { topic } = await run.precedentOf(entry);
      this.#topics.set(topic, [...(this.#topics.get(topic) ?? []), { index: entry.index }]);
    }
  }
}

export async function auditSession(
  session: Session,
  { logKey, onProgress }: Pick<AuditOptions, "logKey" | "onProgress">,
): Promise<Audit> {
  if (!logKey)
    throw new ValidationError(
      "An audit needs the log's key, from somewhere other than the service under test.",
      "invalid_key",
    );
  const origin = (await session.logKey()).name;
  const audit: Audit = {
    valid: false,
    origin,
    entries: null,
    extends: null,
    faults: [],
    runs: [],
    conflict: null,
  };
  try {
    const { checkpoint, remembered } = await (await session.watch()).latest();
    audit.entries = checkpoint.size;
    audit.extends = remembered?.size ?? null;
    const auditor = new Auditor(session, logKey, onProgress);
    const replay = await auditor.replay(checkpoint);
    audit.faults = replay.faults;
    for (const run of replay.runs.values()) {
      onProgress?.(`Recomputing verdicts: ${audit.runs.length} of ${replay.runs.size} runs`);
      audit.runs.push(await auditor.run(run, audit.faults));
    }
  } catch (error) {
    if (error instanceof LogConflictError) {
      audit.conflict = {
        code: error.code as "log_shrank" | "log_forked",
        remembered: error.remembered,
        offered: error.offered,
      };
    } else if (!isFault(error) || (error instanceof ApiError && audit.entries === null)) {
      throw error;
    }
    audit.faults.push((error as Error).message);
  }
  return { ...audit, valid: audit.faults.length === 0 };
}

/** Replays a project's whole log under a pinned key, and recomputes every verdict in it. */
export const auditProject = async (options: AuditOptions): Promise<Audit> =>
  auditSession(new Session(options), options);
