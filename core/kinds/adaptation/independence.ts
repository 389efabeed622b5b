import type { Claim, Intent, IntentReport } from "../../../schemas/adaptation.ts";
import { gist, isAdmissible, isFromImplementation } from "./provenance.ts";

export interface PastRun {
  run: string;
  /** The checker's name, without its version. */
  checker: string;
  /** Null if the plan cannot be seen. */
  intent: Pick<Intent, "claims" | "hypotheses"> | null;
}

type Dependence = Omit<IntentReport["dependent"][number], "current">;

/** For each statement, and each id within a test: the run that derived it, or null if none did. */
type Origins = Map<string, string | null>;

const statementKey = ({ statement }: Claim): string => JSON.stringify([gist(statement)]);
const idKey = (checker: string, { id }: Claim): string => JSON.stringify([checker, id]);

function dependenceOf(
  claim: Claim,
  { run, checker }: PastRun,
  origins: Origins,
): Dependence | null {
  const found = (origin: string, message: string): Dependence => ({
    checker,
    claim,
    run,
    origin,
    message,
  });
  if (isFromImplementation(claim)) {
    return isAdmissible(claim) ? null : found(run, "It comes from the implementation, unpromoted.");
  }
  const byStatement = origins.get(statementKey(claim));
  if (byStatement === null) return null;
  if (byStatement) return found(byStatement, `Its statement was a hypothesis in ${byStatement}.`);
  const byId = origins.get(idKey(checker, claim));
  return byId ? found(byId, `Its id was that of a hypothesis in ${byId}.`) : null;
}

/**
 * Lists the claims that rest on the implementation without a promotion, given runs in the order of
 * their seals. A claim's first appearance settles its origin, whatever it is labelled later.
 */
export async function checkIntentIndependence(
  history: Iterable<PastRun> | AsyncIterable<PastRun>,
): Promise<IntentReport> {
  const origins: Origins = new Map();
  const dependent = new Map<string, { first: Dependence; lastRun: string }>();
  const latest = new Map<string, string>();
  const unread: string[] = [];
  let runs = 0;

  for await (const past of history) {
    const { run, checker, intent } = past;
    if (!intent) {
      unread.push(run);
      continue;
    }
    runs++;
    latest.set(checker, run);
    const remember = (claim: Claim, origin: string | null): void => {
      for (const key of [statementKey(claim), idKey(checker, claim)]) {
        if (!origins.has(key)) origins.set(key, origin);
      }
    };
    for (const claim of intent.claims) {
      const dependence = dependenceOf(claim, past, origins);
      remember(claim, dependence?.origin ?? (isFromImplementation(claim) ? run : null));
      if (!dependence) continue;
      const key = idKey(checker, claim) + statementKey(claim);
      dependent.set(key, { first: dependent.get(key)?.first ?? dependence, lastRun: run });
    }
    for (const hypothesis of intent.hypotheses) remember(hypothesis, run);
  }

  const listed = [...dependent.values()].map(({ first, lastRun }) => ({
    ...first,
    current: latest.get(first.checker) === lastRun,
  }));
  const whole = runs > 0 && unread.length === 0;
  const outcome = listed.some(({ current }) => current)
    ? "failed"
    : whole
      ? "passed"
      : "inconclusive";
  return { outcome, runs, unread, dependent: listed };
}
