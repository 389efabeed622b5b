import { CatchproofError } from "../../core/errors.ts";
import { BUNDLE_FORMAT } from "../../schemas/bundle.ts";
import type { Project } from "../deployment.ts";
import { Tree } from "../log/tree.ts";
import { gatherBodies, selectRunBodies } from "../store/bodies.ts";
import { batch, query } from "../store/database.ts";
import { selectRunEntries } from "../store/entries.ts";
import { selectRun } from "../store/runs.ts";
import { storedPrecedents } from "./precedents.ts";
import { noSuchRun, RunRecords } from "./records.ts";
import { settle } from "./settle.ts";

const KEY_ACTIONS: readonly string[] = ["create", "add-key", "revoke-key", "log-key"];

/** A run's bundle as pieces of JSON text. Stored bodies are never parsed or copied. */
export async function bundlePieces(project: Project, run: string): Promise<string[]> {
  const [stored] = await query(project.database, selectRun({ project: project.name, run }));
  if (!stored) throw noSuchRun(project, run);
  const { row } = stored.state === "judged" ? { row: stored } : await settle(project, stored);
  if (row.state !== "judged")
    throw new CatchproofError("run_open", `${run} has no verdict yet, so it has no bundle.`);

  const tree = await Tree.publish(project);
  const earlier = new Set((await storedPrecedents(project, row)).map((entry) => entry.run));
  const runs = await Promise.all([run, ...earlier].map((id) => RunRecords.load(project, id)));
  const keys = { project: project.name, run: "" };
  const [keyEntries, keyChunks] = await batch(project.database, [
    selectRunEntries(keys),
    selectRunBodies(keys),
  ]);
  const keyBodies = gatherBodies(keyChunks);

  const entries = [
    ...keyEntries
      .filter(({ action }) => KEY_ACTIONS.includes(action))
      .map((entry) => ({ ...entry, body: keyBodies.get(entry.bodyDigest) as string[] })),
    ...runs.flatMap((records) =>
      records.entries.map((entry) => ({
        ...entry,
        body:
          records.row.erased && !records.has(entry.bodyDigest)
            ? null
            : records.chunks(entry.bodyDigest),
      })),
    ),
  ]
    .filter(({ position }) => position < tree.size)
    .sort((a, b) => a.position - b.position);
  const proofs = await tree.inclusionProofs(entries.map(({ position }) => position));
  const held = runs.filter(
    (records) => !records.row.erased && !records.entries.some(({ action }) => action === "reveal"),
  );

  const head = JSON.stringify({
    format: BUNDLE_FORMAT,
    origin: project.origin,
    run,
    checkpoint: tree.note,
    contents: await tree.signContents(
      run,
      entries.map(({ position }) => position),
    ),
  });
  const comma = (index: number): string => (index > 0 ? ",\n" : "\n");
  return [
    `${head.slice(0, -1)},"entries":[`,
    ...entries.flatMap(({ position, envelope, body }, index) => {
      const proof = JSON.stringify(proofs[index]);
      return [
        `${comma(index)}{"index":${position},"envelope":${envelope},"proof":${proof}`,
        ...(body === null ? [] : [',"body":', ...body]),
        "}",
      ];
    }),
    '\n],"openings":[',
    ...held.flatMap((records, index) => [
      `${comma(index)}{"run":"${records.row.id}","opening":`,
      ...records.chunks(records.row.commitment),
      "}",
    ]),
    "\n]}\n",
  ];
}
