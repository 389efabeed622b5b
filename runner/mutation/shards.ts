import { digestOf } from "../../core/crypto/hash.ts";
import { ValidationError } from "../../core/errors.ts";
import type { CaseDefinition, MutationBrief, MutationPlan } from "../../schemas/mutation.ts";
import type { Client } from "../../sdk/client.ts";
import { digestSources } from "../process/sources.ts";

/** The first of four shares is `{index: 1, count: 4}`. */
export interface Shard {
  index: number;
  count: number;
}

/** Cases are dealt out in turn, so that neighbours, which tend to cost alike, are spread. */
export const shareOf = ({ cases }: MutationPlan, { index, count }: Shard): CaseDefinition[] =>
  cases.filter((_, position) => position % count === index - 1);

/** Ties a plan to the sources as they stand, so that no shard can answer it from other code. */
export const pinToSources = async (plan: MutationPlan, root: string): Promise<MutationPlan> => ({
  ...plan,
  sources: await digestSources(root),
});

/** Throws ValidationError unless `run` sealed this plan, for the sources at `root`. */
export async function checkSealed(
  client: Client,
  run: string,
  plan: MutationPlan,
  root: string,
): Promise<void> {
  const { kind, brief } = await client.brief<MutationBrief>(run);
  const { sources } = brief;
  if (
    kind !== "mutation" ||
    brief.planSha256 !== (await digestOf({ ...plan, ...(sources && { sources }) }))
  ) {
    throw new ValidationError(
      `This is not the plan that ${run} sealed. Use the same commit and the same plan, with the same options.`,
      "plan_mismatch",
    );
  }
  if (sources && sources !== (await digestSources(root))) {
    throw new ValidationError(
      `These are not the sources for which ${run} was sealed. Check out the same commit, with no changed files or new tests.`,
      "plan_mismatch",
    );
  }
}
