import { ValidationError } from "../../core/errors.ts";
import { nameSome, plural } from "../../core/text/format.ts";
import { columnKey } from "../../runner/files/rows.ts";
import { formatOfPath, formatTable } from "../../runner/files/table.ts";
import type { Expected, Results } from "../../runner/formats/results.ts";
import type { Run } from "../../schemas/api.ts";
import type { ItemScore, PlantsBrief } from "../../schemas/plants.ts";
import type { Client } from "../../sdk/client.ts";
import type { RunBrief, SubmitOptions } from "../../sdk/runs.ts";
import type { Ui } from "../parsing/command.ts";

/** The ids and the scale that a run's seal states. It needs none of the sealer's secrets. */
export function expectedOf(run: string, { kind, brief }: RunBrief<PlantsBrief>): Expected {
  if (kind !== "plants")
    throw new ValidationError(`${run} is a run of the kind ${kind}, which takes no scores.`);
  return { scale: brief.scale, ids: new Set(brief.ids) };
}

export function sendResults(
  client: Client,
  run: string,
  results: readonly ItemScore[],
  options: SubmitOptions,
  ui: Ui,
): Promise<Run> {
  return client.plants.submit(run, results, {
    ...options,
    onProgress: (sent, parts) =>
      ui.progress(`Sending ${plural(results.length, "score")}: part ${sent + 1} of ${parts}`),
  });
}

export const unfinishedLog = (name: string, { incomplete }: Results): string =>
  `${name} is incomplete, so none of it was sent. ${incomplete.join(" ")}`;

export interface Unblinded {
  /** `id`, `score` and whatever else the grader wrote, in the order of the items file. */
  rows: Record<string, unknown>[];
  /** The real items that have no result, by their own ids. */
  unanswered: string[];
  /** The rows as a file for this path; CSV unless its extension says otherwise. */
  format(path?: string): string;
}

export function unblind(
  ownIds: Iterable<[string, string]>,
  { results, source }: Results,
): Unblinded {
  const positions = new Map(results.map(({ itemId }, position) => [itemId, position]));
  const others = (source?.table.columns ?? []).filter(
    (name) =>
      name !== source?.idColumn &&
      name !== source?.column &&
      !/^(?:id|score)$/.test(columnKey(name)),
  );
  const rows: Record<string, unknown>[] = [];
  const unanswered: string[] = [];
  for (const [blindId, id] of ownIds) {
    const position = positions.get(blindId);
    if (position === undefined) {
      unanswered.push(id);
      continue;
    }
    const cells = source?.table.rows[position]?.cells;
    const rest = Object.fromEntries(others.map((name) => [name, cells?.get(name)]));
    rows.push({ id, score: results[position]?.score, ...rest });
  }
  const format = (path = ""): string =>
    formatTable(formatOfPath(path) ?? "csv", ["id", "score", ...others], rows);
  return { rows, unanswered, format };
}

export const describeUnanswered = (ids: readonly string[]): string =>
  `${plural(ids.length, "item has", "items have")} no score: ${nameSome(ids, 10)}.`;
