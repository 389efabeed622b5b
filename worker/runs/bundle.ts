import { CatchproofError } from "../../core/errors.ts";
import { BUNDLE_FORMAT } from "../../schemas/bundle.ts";
import type { Project } from "../deployment.ts";
import type { Deferred } from "../http/stream.ts";
import { Tree } from "../log/tree.ts";
import { query } from "../store/database.ts";
import { type BodyPlace, deferredText, type StoredPiece, sizeBodies } from "../store/deferred.ts";
import { selectBundleEntries, selectGrantPositions } from "../store/entries.ts";
import type { RunRow } from "../store/schema.ts";
import { storedPrecedents } from "./precedents.ts";
import { findRun } from "./records.ts";
import { settle } from "./settle.ts";

const ENTRIES_AT_ONCE = 50;

const comma = (index: number): string => (index > 0 ? ",\n" : "\n");

async function* piecesOf(
  project: Project,
  tree: Tree,
  runs: string[],
): AsyncGenerator<string | Deferred> {
  const [run] = runs as [string];
  const head = { format: BUNDLE_FORMAT, origin: project.origin, run, checkpoint: tree.note };
  const granted = await query(project.database, selectGrantPositions(project.name, runs));
  const grants = granted.map(({ position }) => position);
  const positions: number[] = [];
  const plans = new Map<string, BodyPlace>();
  yield `${JSON.stringify(head).slice(0, -1)},"entries":[`;
  for (let more = true; more; ) {
    const range = { after: positions.at(-1) ?? -1, end: tree.size, limit: ENTRIES_AT_ONCE };
    const entries = await query(
      project.database,
      selectBundleEntries(project.name, { runs, grants }, range),
    );
    const proofs = await tree.inclusionProofs(entries.map(({ position }) => position));
    const bodies = await sizeBodies(project, entries);
    const pieces = entries.flatMap(
      ({ position, envelope, action, ...entry }, at): StoredPiece[] => {
        if (action === "seal") plans.set(entry.run, { run: entry.run, digest: entry.commitment });
        if (action === "reveal") plans.delete(entry.run);
        const opening = `{"index":${position},"envelope":${envelope},"proof":${JSON.stringify(proofs[at])}`;
        // An erased body is left out.
        const body = bodies[at]?.length ? [',"body":', ...bodies[at]] : [];
        return [comma(positions.push(position) - 1) + opening, ...body, "}"];
      },
    );
    yield* deferredText(project, pieces);
    more = entries.length === ENTRIES_AT_ONCE;
  }
  const held = (await sizeBodies(project, [...plans.values()])).filter(({ length }) => length > 0);
  const contents = await tree.signContents(run, positions);
  yield* deferredText(project, [
    '\n],"openings":[',
    ...held.flatMap((chunks, at) => [
      `${comma(at)}{"run":"${chunks[0]?.run}","opening":`,
      ...chunks,
      "}",
    ]),
    `\n]${contents ? `,"contents":${JSON.stringify(contents)}` : ""}}\n`,
  ]);
}

/** A run's bundle as pieces of JSON text. Stored bodies are never parsed, nor all held at once. */
export async function openBundle(
  project: Project,
  run: string,
): Promise<{ row: RunRow; pieces: AsyncGenerator<string | Deferred> }> {
  const stored = await findRun(project, run);
  const { row } = stored.state === "judged" ? { row: stored } : await settle(project, stored);
  if (row.state !== "judged")
    throw new CatchproofError("run_open", `${run} has no verdict yet, so it has no bundle.`);
  const tree = await Tree.publish(project);
  const earlier = (await storedPrecedents(project, row)).map((entry) => entry.run);
  // The first release could pass over an erased baseline, which the plan then does not cite.
  if (row.lostBaseline) earlier.push(row.lostBaseline);
  return { row, pieces: piecesOf(project, tree, [...new Set([run, ...earlier])]) };
}
