import { refuse, ValidationError } from "../core/errors.ts";
import { validate } from "../core/json/validate.ts";
import type { Checkpoint } from "../core/log/checkpoint.ts";
import { isWithdrawal } from "../core/runs/decisions.ts";
import { hasMoved } from "../core/verify/keyring.ts";
import { Replay, type ReplayedRun } from "../core/verify/replay.ts";
import { LogPage } from "../schemas/api.ts";
import { type AuditedRun, Auditor } from "./audit/auditor.ts";
import { Bodies } from "./audit/bodies.ts";
import { ApiError, LogConflictError } from "./errors.ts";
import { type ClientOptions, Session } from "./session.ts";

export type { AuditedRun };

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

const PAGE = 1000;

/** The service failed to back its own log, as opposed to being out of reach. */
const isFault = (error: unknown): error is Error =>
  error instanceof ValidationError ||
  (error instanceof ApiError && error.status !== 429 && error.status !== 503);

async function replayLog(
  session: Session,
  checkpoint: Checkpoint,
  progress?: (text: string) => void,
): Promise<Replay> {
  const replay = new Replay(checkpoint.origin);
  while (replay.size < checkpoint.size) {
    progress?.(`Replaying the log: ${replay.size} of ${checkpoint.size} entries`);
    const limit = Math.min(PAGE, checkpoint.size - replay.size);
    const page = await session.json(`/log/entries?start=${replay.size}&limit=${limit}`);
    const { entries } = validate(LogPage, page, "log");
    if (entries.length === 0) refuse(`The service withholds the log from entry ${replay.size} on.`);
    await replay.add(entries);
  }
  if (await replay.leadsTo(checkpoint)) return replay;
  refuse("The entries that the service gave are not the ones that its checkpoint signs.");
}

const unproven = ({ run, entries }: ReplayedRun): AuditedRun => ({
  run,
  kind: null,
  checker: null,
  sealedAt: entries[0].receipt.provenance?.createdAt as string,
  state: "unproven",
  outcome: null,
  standing: "unfinished",
  withdrawn: entries.some(({ body }) => isWithdrawal(body)),
});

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
    const replay = await replayLog(session, checkpoint, onProgress);
    const { signers } = replay.keyring;
    const auditor = new Auditor(new Bodies(session), signers, await hasMoved(checkpoint, signers));
    audit.faults = replay.faults;
    for (const run of replay.runs.values()) {
      onProgress?.(`Recomputing verdicts: ${audit.runs.length} of ${replay.runs.size} runs`);
      const audited = await auditor.audit(run).catch((error) => {
        if (!isFault(error)) throw error;
        audit.faults.push(`${run.run}: ${error.message}`);
        return unproven(run);
      });
      audit.runs.push(audited);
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

/**
 * Replays a project's whole log under a pinned key, and recomputes every verdict in it.
 *
 * @example
 * ```js
 * import { auditProject } from "catchproof";
 *
 * const { CATCHPROOF_URL: url, CATCHPROOF_PROJECT: project } = process.env;
 * const audit = await auditProject({ url, project, logKey: process.env.CATCHPROOF_LOG_KEY });
 * console.log(audit.valid, audit.faults);
 * ```
 */
export const auditProject = async (options: AuditOptions): Promise<Audit> =>
  auditSession(new Session(options), options);
