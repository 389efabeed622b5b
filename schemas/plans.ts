import type * as z from "zod/mini";
import type { AdaptationPlan } from "./adaptation.ts";
import type { CampaignPlan } from "./campaign.ts";
import type { KindName } from "./common.ts";
import type { MutationPlan } from "./mutation.ts";
import type { PlantsPlan } from "./plants.ts";
import type { ReproPlan } from "./repro.ts";

interface Plans {
  plants: typeof PlantsPlan;
  mutation: typeof MutationPlan;
  repro: typeof ReproPlan;
  adaptation: typeof AdaptationPlan;
  campaign: typeof CampaignPlan;
}

/** Takes a plan that was built in a variable, whose literals have widened, or that is `as const`. */
type Written<Value> = Value extends string
  ? string
  : Value extends readonly (infer Item)[]
    ? readonly Written<Item>[]
    : Value extends object
      ? {
          readonly [Name in keyof Value as string extends Name
            ? unknown extends Value[Name]
              ? never
              : Name
            : Name]: Written<Value[Name]>;
        }
      : Value;

/** What `seal` takes as the plan of a kind. */
export type PlanOf<Kind extends KindName> = Written<z.input<Plans[Kind]>>;
