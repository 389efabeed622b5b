import type { Bytes } from "../../core/crypto/bytes.ts";
import { canonicalBytes } from "../../core/json/canonical.ts";
import { KINDS } from "../../core/kinds/index.ts";
import type { Judgement } from "../../core/kinds/kind.ts";
import { isPartial } from "../../core/runs/decisions.ts";
import { type Judged, summarize } from "../../core/runs/judge.ts";
import { isSuccess } from "../../core/runs/standing.ts";
import type { Outcome, Standing, Summary } from "../../schemas/common.ts";
import type { Body } from "../../schemas/receipts.ts";
import type { Project } from "../deployment.ts";
import { append, entryOf, signOwn } from "../log/append.ts";
import { canSign, signerFor } from "../log/signer.ts";
import { selectSnapshot, Tree } from "../log/tree.ts";
import { WORK } from "../memory.ts";
import { batch, query } from "../store/database.ts";
import { selectEntryByIdentity } from "../store/entries.ts";
import { AlreadyLogged } from "../store/failures.ts";
import { recordProof, recordVerdict, selectRunWithVerdict } from "../store/runs.ts";
import type { EntryRow, RunRow } from "../store/schema.ts";
import { heapFor, isSmall, SMALL_RUN } from "./cost.ts";
import { storedPrecedents } from "./precedents.ts";
import { noSuchRun, RunRecords, wasErased } from "./records.ts";

export interface SettledRun {
  row: RunRow;
  /** The verdict's canonical JSON in chunks, if it is small and was at hand. */
  verdict: string[] | null;
}

const verdictIdentity = (run: string): string => `verdict:${run}`;

/** A row knows nothing of its project's move. */
export const standingIn = ({ state }: Project, { standing }: Pick<RunRow, "standing">): Standing =>
  state === "frozen" && isSuccess(standing) ? "moved" : standing;

/** Reads a run. Every read passes through here, so any request finishes an interrupted close. */
export async function readRun(
  project: Project,
  run: string,
  withVerdict = false,
): Promise<SettledRun> {
  const most = { ...SMALL_RUN, ...(!withVerdict && { total: 0 }) };
  const rows = await query(
    project.database,
    selectRunWithVerdict({ project: project.name, run, ...most }),
  );
  const [row] = rows;
  if (!row) throw noSuchRun(project, run);
  // In place, since copying so wide a row costs half as much as the query.
  row.standing = standingIn(project, row);
  if (row.state !== "judged") return settle(project, row);
  if (row.erased) throw wasErased(row);
  const verdict = row.text === null ? null : rows.map(({ text }) => text as string);
  const current = project.deployment.signer.publicKey.id;
  if (row.proofKey === current || (row.proof !== null && !canSign(project)))
    return { row, verdict };

  // The close stopped short of its proof, or the proof is under a key since replaced.
  const identity = verdictIdentity(run);
  const [entry] = await query(
    project.database,
    selectEntryByIdentity({ project: project.name, identity }),
  );
  return {
    row: await attachProof(project, row, entry as EntryRow, await Tree.grow(project)),
    verdict,
  };
}

/** Gives a run its verdict if it is ready for one. */
export async function settle(project: Project, row: RunRow): Promise<SettledRun> {
  if (row.state === "judged") return readRun(project, row.id, true);
  if (row.state === "open" || !row.hasPlan) return { row, verdict: null };
  try {
    return await WORK.spend(heapFor(row), () => logVerdict(project, row.id));
  } catch (error) {
    if (error instanceof AlreadyLogged) return readRun(project, row.id, true);
    throw error;
  }
}

const withoutInputs = ({ inputs: _, ...judgement }: Judged): Judgement<unknown> => judgement;

/**
 * A closed run takes no more evidence, so what is read here is all that there will be. The verdict
 * leaves as bytes, since a Worker has no room for its objects beside its text.
 */
async function verdictOf(
  project: Project,
  run: string,
): Promise<{ body: Bytes; outcome: Outcome; summary: Summary; partial: boolean }> {
  const records = await RunRecords.load(project, run);
  const { kind, checker, state } = records.row;
  if (state === "judged") throw new AlreadyLogged();
  const { outcome, reasons, result } = await records.judgeOnce().then(withoutInputs);
  const verdict: Body<"verdict"> = {
    run,
    kind,
    checker,
    classifierVersion: KINDS[kind].classifiers.length,
    outcome,
    reasons,
    result,
    receipts: records.entries
      .filter(({ action }) => action !== "decide")
      .map(({ digest }) => digest),
    precedents: (await storedPrecedents(project, records.row)).map(({ digest }) => digest),
  };
  const summary = summarize(KINDS[kind], { outcome, reasons, result });
  return {
    body: canonicalBytes(verdict),
    outcome,
    summary,
    partial: isPartial(KINDS[kind], result),
  };
}

async function logVerdict(project: Project, run: string): Promise<SettledRun> {
  const signer = await signerFor(project);
  const { body, outcome, summary, partial } = await verdictOf(project, run);
  const signed = await signOwn(
    { origin: project.origin, action: "verdict", run, outcome, listed: true },
    body,
    signer,
  );
  const entry = entryOf(project.name, signed, verdictIdentity(run));
  const [logEntry, ...storeBody] = append(entry, signed.chunks);
  const [[logged], [row], checkpoint, unpublished] = await batch(project.database, [
    logEntry,
    recordVerdict({
      project: project.name,
      run,
      verdictDigest: entry.bodyDigest,
      outcome,
      summary: JSON.stringify(summary),
      figure: summary.figure.value,
      figureGroup: summary.figure.group,
      waiting: Number(summary.waitsFor !== null),
      partial: Number(partial),
    }),
    ...selectSnapshot(project.name),
    ...storeBody,
  ]);
  const tree = await Tree.grow(project, [checkpoint, unpublished]);
  const placed = { ...entry, ...logged } as EntryRow;
  return {
    row: await attachProof(project, row as RunRow, placed, tree),
    verdict: isSmall(row as RunRow) ? signed.chunks : null,
  };
}

async function attachProof(
  project: Project,
  row: RunRow,
  entry: EntryRow,
  tree: Tree,
): Promise<RunRow> {
  const proof = JSON.stringify(await tree.prove(entry));
  const proofKey = project.deployment.signer.publicKey.id;
  await tree.commit(recordProof({ project: project.name, run: row.id, proof, proofKey }));
  return { ...row, proof, proofKey };
}
