import { messageOf } from "../core/errors.ts";
import type { Run, Verdict } from "../schemas/api.ts";
import type { Finding, ItemScore, Manifest, PlantsResult } from "../schemas/plants.ts";
import {
  type Blinded,
  type BlindInput,
  blindPlants,
  type Content,
  givenScoring,
  type Scoring,
} from "./plants/blind.ts";
import { type CheckDetails, type GraderInput, gradeBlind } from "./plants/check.ts";
import { disclosureOf, type KeptPlant } from "./plants/findings.ts";
import type { RunsApi, SealedRun, SealOptions, SubmitOptions } from "./runs.ts";

export interface CheckInput<C extends Content> extends GraderInput<C>, SealOptions {
  /** Publishes the missed plants and the grader's reasons. The key needs the scope `decide`. */
  disclose?: boolean;
}

export interface Checked extends Verdict<PlantsResult>, CheckDetails {}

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
  /** Publishes findings on a run's page, as many as one receipt holds, and gives their ids. */
  disclose(
    run: string,
    findings: readonly Finding[],
    kept: readonly KeptPlant[],
  ): Promise<string[]>;
}

export function publicWarning({ disclosedPlants }: SealedRun): string[] {
  if (!disclosedPlants) return [];
  return [
    `An earlier run disclosed ${disclosedPlants} of these plants, so they are public and a grader may know them.`,
  ];
}

export function plantsApi(runs: RunsApi): PlantsApi {
  async function seal<C extends Content>(input: BlindInput<C> & SealOptions) {
    const blinded = await blindPlants(input);
    const sealed = await runs.seal({ ...input, kind: "plants", plan: blinded.plan });
    return { ...sealed, ...blinded, warnings: [...blinded.warnings, ...publicWarning(sealed)] };
  }

  const api: PlantsApi = {
    seal,

    sealManifest: (input) =>
      runs.seal({
        ...input,
        kind: "plants",
        plan: { manifest: input.manifest, ...givenScoring(input) },
      }),

    submit: (run, results, options) => runs.submit(run, { results }, options),

    async check(input) {
      const sealed = await seal(input);
      const { run, kept } = sealed;
      const options = {
        provenance: input.provenance,
        opening: input.withhold ? sealed.opening : undefined,
      };
      const checked = await gradeBlind(
        sealed,
        input,
        (results) => api.submit(run, results, options) as Promise<Verdict<PlantsResult>>,
      );
      // The grading was paid for, so its verdict is returned whatever happens here.
      if (input.disclose)
        await api
          .disclose(run, checked.findings, kept)
          .catch((error) => checked.warnings.push(`Nothing was disclosed: ${messageOf(error)}`));
      return checked;
    },

    async disclose(run, findings, kept) {
      const disclosure = disclosureOf(findings, kept);
      if (disclosure.plants.length > 0) await runs.decide(run, disclosure);
      return disclosure.plants.map(({ id }) => id);
    },
  };
  return api;
}
