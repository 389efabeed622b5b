/** All that a verifier recomputes from a plan and its evidence, as JSON. Null where it refuses. */
export async function recompute(kind, version, given) {
  const plan = kind.plan.safeParse(given.plan).data;
  const evidence = kind.evidence.safeParse(given.evidence).data;
  if (!plan || !evidence) return undefined;
  async function orRefusal(compute) {
    try {
      return JSON.parse(JSON.stringify(await compute()));
    } catch (error) {
      if (typeof error.code !== "string") throw error;
      return null;
    }
  }
  return {
    brief: await orRefusal(() => kind.briefOf(plan)),
    verdict: await orRefusal(() => kind.classifiers[version - 1](plan, kind.merge([evidence]))),
  };
}
