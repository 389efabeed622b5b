import {
  type PlantsBrief,
  type PlantsEvidence,
  type PlantsPlan,
  PlantsResult,
} from "../../../schemas/plants.ts";
import type { Kind } from "../kind.ts";
import { classifyPlants, classifyPlantsV1 } from "./classify.ts";
import { checkDisclosure } from "./disclosure.ts";
import { acceptedNothing, rejectsRealWork } from "./pass-rule.ts";
import { plantsProtocol } from "./protocol.ts";
import { summarizePlants } from "./summary.ts";

export const plantsKind: Kind<PlantsPlan, PlantsEvidence, PlantsResult, PlantsBrief> = {
  ...plantsProtocol,
  result: PlantsResult,
  merge: (parts) => ({ results: [...parts].flatMap((part) => part.results) }),
  classifiers: [classifyPlantsV1, classifyPlants],
  summarize: summarizePlants,
  reusableIds: (plan) => plan.manifest.plants.map((plant) => plant.id),
  handoutDigest: (plan) => plan.handoutSha256,
  checkDisclosure,
  provenRate(result) {
    const { reject, accept } = result.byExpected;
    if (reject.seeded === 0 || acceptedNothing(result) || rejectsRealWork(result)) return null;
    const sides = [reject, accept].filter(({ seeded }) => seeded > 0);
    return Math.min(...sides.map(({ caught, seeded }) => caught / seeded));
  },
  example: {
    plan: {
      manifest: {
        seal: "sha256:ccbfaadbe4cd7c2cf12f7bc3a0875d58fa7002dacc8176c9fd7499ca18f4a8d5",
        seed: 7,
        acceptThreshold: 0.5,
        itemIds: ["a", "b"],
        plants: [
          {
            id: "wrong-total",
            kind: "wrong-value",
            item: { itemId: "b", humanScore: 0 },
            expectedVerdict: "reject",
          },
        ],
      },
    },
    evidence: {
      results: [
        { itemId: "a", score: 1 },
        { itemId: "b", score: 0 },
      ],
    },
  },
};
