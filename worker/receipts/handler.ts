import type { ReadReceipt } from "../../core/receipts/receipts.ts";
import type { OpenBrief } from "../../core/runs/brief.ts";
import type { Job } from "../../schemas/keyless.ts";
import type { Submission } from "../../schemas/receipts.ts";
import type { Project } from "../deployment.ts";
import type { Loggable } from "../log/append.ts";
import type { Statement } from "../store/database.ts";
import type { RunRow } from "../store/schema.ts";

/** A receipt that a key with the right scope has really signed. */
export interface Admitted extends Loggable {
  project: Project;
  submission: Submission;
  /** Absent for a seal, and for receipts about the project itself. */
  run: RunRow | undefined;
  /** Present for evidence. */
  brief: OpenBrief | undefined;
  /** The CI job that the signing key was granted to. */
  job: Job | undefined;
}

/** Rows that go into one batch with the log entry, before and after it. */
export interface Effects {
  before?: Statement[];
  after?: Statement[];
  topic?: string;
}

export interface Handler {
  /** Equal for receipts that mean the same write, so that a repeat changes nothing. */
  identity(receipt: ReadReceipt): string;
  /** The error for the same identity with another body. Without one, that is a repeat too. */
  conflict?(receipt: ReadReceipt): Error;
  /** Refuses what is invalid in itself. Whatever a race could change is left to the database. */
  effects(admitted: Admitted): Promise<Effects>;
}
