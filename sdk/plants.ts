import { ValidationError } from "../core/errors.ts";
import { scoreOfVerdict } from "../core/kinds/plants/scale.ts";
import type { Run, Verdict } from "../schemas/api.ts";
import type { ItemScore, Manifest, PlantsBrief, PlantsResult } from "../schemas/plants.ts";
import {
  type Blinded,
  type BlindInput,
  blindPlants,
  type Content,
  givenScoring,
  type HandoutItem,
  type Scoring,
} from "./plants/blind.ts";
import type { RunsApi, SealedRun, SealOptions, SubmitOptions } from "./runs.ts";

/** A score on the sealed scale; true to accept or false to reject; null to abstain. */
export type Grade = number | boolean | null;

export interface CheckInput<C extends Content> extends BlindInput<C>, SealOptions {
  /** The grader. It sees each item under a fresh id, and nothing else. */
  grade(item: HandoutItem<C>): Grade | Promise<Grade>;
  /** How many items to grade at once. Default: 4. */
  concurrency?: number;
  /** Hears of each item on which `grade` threw. That counts as an abstention, never a rejection. */
  onError?: (error: unknown, item: HandoutItem<C>) => void;
}

export interface Checked extends Verdict<PlantsResult> {
  /** The real items' scores, under their own ids. */
  scores: ItemScore[];
  warnings: string[];
}

export interface PlantsApi {
  /** Hides plants among real items and seals the plan. Give the grader `handout` and no more. */
  seal<C extends Content>(
    input: BlindInput<C> & SealOptions,
  ): Promise<SealedRun & Omit<Blinded<C>, "plan">>;
  /** Seals a manifest from `seedPlants` as it is. Its ids are not blinded. */
  sealManifest(input: { manifest: Manifest } & Scoring & SealOptions): Promise<SealedRun>;
  submit(
    run: string,
    results: readonly ItemScore[],
    options?: SubmitOptions,
  ): Promise<Run<PlantsResult>>;
  /** Seals, grades every item and submits. */
  check<C extends Content>(input: CheckInput<C>): Promise<Checked>;
}

async function gradeAll<C extends Content>(
  handout: HandoutItem<C>[],
  input: CheckInput<C>,
  { scale }: PlantsBrief,
): Promise<{ results: ItemScore[]; errors: unknown[] }> {
  const results: ItemScore[] = [];
  const errors: unknown[] = [];
  const queue = handout.values();
  async function work(): Promise<void> {
    for (const item of queue) {
      const itemId = item.id;
      try {
        const grade = await input.grade(item);
        const score = typeof grade === "boolean" ? scoreOfVerdict(grade, scale) : grade;
        // One bad score would otherwise get every other one refused with it.
        if (
          score !== null &&
          !(typeof score === "number" && score >= scale.min && score <= scale.max)
        ) {
          throw new ValidationError(
            `The grade ${String(score)} is not a number from ${scale.min} to ${scale.max}, a boolean or null.`,
            "score_off_scale",
          );
        }
        results.push({ itemId, score });
      } catch (error) {
        errors.push(error);
        results.push({ itemId, score: null });
        input.onError?.(error, item);
      }
    }
  }
  await Promise.all(Array.from({ length: Math.max(1, input.concurrency ?? 4) }, work));
  return { results, errors };
}

export function plantsApi(runs: RunsApi): PlantsApi {
  const api: PlantsApi = {
    async seal(input) {
      const { plan, ...blinded } = await blindPlants(input);
      return { ...(await runs.seal({ ...input, kind: "plants", plan })), ...blinded };
    },

    sealManifest: (input) =>
      runs.seal({
        ...input,
        kind: "plants",
        plan: { manifest: input.manifest, ...givenScoring(input) },
      }),

    submit: (run, results, options) => runs.submit(run, { results }, options),

    async check(input) {
      const { run, handout, ownIds, opening, warnings } = await api.seal(input);
      const { brief } = await runs.brief<PlantsBrief>(run);
      const { results, errors } = await gradeAll(handout, input, brief);
      if (errors.length > 0)
        warnings.push(
          `The grader failed on ${errors.length} of ${handout.length} items, which count as abstentions. The first error: ${String(errors[0])}`,
        );
      const reveal = input.withhold ? opening : undefined;
      const verdict = await api.submit(run, results, {
        provenance: input.provenance,
        opening: reveal,
      });
      const scoreOf = new Map(results.map(({ itemId, score }) => [itemId, score]));
      const scores = [...ownIds].map(([blindId, itemId]) => ({
        itemId,
        score: scoreOf.get(blindId) ?? null,
      }));
      return { ...(verdict as Verdict<PlantsResult>), scores, warnings };
    },
  };
  return api;
}
