import type { Decisions, Precedent } from "../../core/kinds/kind.ts";
import { readReceipt } from "../../core/receipts/receipts.ts";
import type { Project } from "../deployment.ts";
import { batch } from "../store/database.ts";
import { selectEntryRange, selectLastDecision } from "../store/entries.ts";
import type { EntryRow, RunRow } from "../store/schema.ts";
import { RunRecords } from "./records.ts";

type AnyDecisions = Decisions<unknown, unknown, unknown, { type: string }>;
type Pair = [topic: string, position: number | null];

/**
 * Checks a plan against the last decision on each topic that it rests on. Gives those decisions'
 * places, for a trigger to confirm that they are still the last when the seal is logged.
 */
export async function checkPrecedents(
  project: Project,
  decisions: AnyDecisions,
  plan: unknown,
  checker: string,
): Promise<Pair[]> {
  const topics = [...new Set(await decisions.topicsOf(plan, checker))];
  const found = await batch(
    project.database,
    topics.map((topic) => selectLastDecision({ project: project.name, topic })),
  );
  const runs = new Map<string, RunRecords>();
  const precedents: Precedent<unknown, unknown, unknown, { type: string }>[] = [];
  for (const entry of found.flat()) {
    const records = runs.get(entry.run) ?? (await RunRecords.load(project, entry.run));
    runs.set(entry.run, records);
    const { provenance } = await readReceipt(JSON.parse(entry.envelope));
    precedents.push({
      topic: entry.topic as string,
      decision: decisions.schema.parse(JSON.parse(records.text(entry.bodyDigest))),
      key: entry.keyId,
      at: provenance?.createdAt as string,
      about: await records.asJudged(),
    });
  }
  await decisions.checkPlan(plan, checker, precedents);
  return topics.map((topic, index) => [topic, found[index]?.[0]?.position ?? null]);
}

/** The decisions that a sealed run rests on, in log order. */
export async function storedPrecedents(project: Project, row: RunRow): Promise<EntryRow[]> {
  const positions = (JSON.parse(row.precedents) as Pair[]).flatMap(
    ([, position]) => position ?? [],
  );
  if (positions.length === 0) return [];
  const selects = positions
    .sort((a, b) => a - b)
    .map((start) => selectEntryRange({ project: project.name, start, end: start + 1 }));
  return (await batch(project.database, selects)).flat();
}
