import type { Scenario } from "../../../schemas/campaign.ts";
import { LIMITS } from "../../../schemas/limits.ts";
import { limitExceeded, ValidationError } from "../../errors.ts";
import { quote } from "../wording.ts";

export interface ScheduledCell<S extends Scenario = Scenario> {
  scenario: S;
  rep: number;
  cellId: string;
  cellSeed: number;
}

export const cellIdOf = (scenarioId: string, rep: number): string => `${scenarioId}:${rep}`;

/** The seed of each scenario's first rep. Throws ValidationError if there can be no schedule. */
export function firstSeeds(scenarios: readonly Scenario[], seed: number, reps: number): number[] {
  if (!Number.isInteger(reps) || reps < 0) {
    throw new ValidationError(`reps must be a whole number from 0 up, not ${reps}.`);
  }
  const cells = scenarios.length * reps;
  if (cells > LIMITS.itemsPerRun) throw limitExceeded("itemsPerRun", "The cell count");
  if (!Number.isSafeInteger(seed) || !Number.isSafeInteger(seed + cells)) {
    throw new ValidationError(`The seed must be a whole number well below 2^53, not ${seed}.`);
  }
  const ids = new Set<string>();
  const named = new Map<string | number, number>();
  let groups = 0;
  return scenarios.map(({ id, seedGroup = null }, index) => {
    if (typeof id !== "string") {
      throw new ValidationError(`scenarios[${index}] needs an id, as in {"id": "refund"}.`);
    }
    if (ids.has(id)) {
      throw new ValidationError(`The scenario ${quote(id)} appears twice.`, "repeated_id");
    }
    ids.add(id);
    const group = (seedGroup === null ? undefined : named.get(seedGroup)) ?? groups++;
    if (seedGroup !== null) named.set(seedGroup, group);
    return seed + group * reps;
  });
}

/**
 * One cell for each scenario and rep. Scenarios with the same `seedGroup` share their seeds.
 *
 * @example
 * ```js
 * import { buildCellSchedule } from "catchproof";
 *
 * console.log(buildCellSchedule([{ id: "refund" }], 42, 2).map((cell) => cell.cellSeed)); // [42, 43]
 * ```
 */
export function buildCellSchedule<S extends Scenario>(
  scenarios: readonly S[],
  seed: number,
  reps: number,
): ScheduledCell<S>[] {
  const seeds = firstSeeds(scenarios, seed, reps);
  return scenarios.flatMap((scenario, index) =>
    Array.from({ length: reps }, (_, rep) => ({
      scenario,
      rep,
      cellId: cellIdOf(scenario.id, rep),
      cellSeed: (seeds[index] as number) + rep,
    })),
  );
}

/** A cell's scenario and rep. The rep is counted as the runner counts it. */
export function partsOfCell(cellId: string, repsFromOne = false): [scenario: string, rep: number] {
  const at = cellId.lastIndexOf(":");
  return [cellId.slice(0, at), Number(cellId.slice(at + 1)) + Number(repsFromOne)];
}
