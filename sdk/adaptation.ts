import { ValidationError } from "../core/errors.ts";
import { validate } from "../core/json/validate.ts";
import { crystallize } from "../core/kinds/adaptation/baseline.ts";
import {
  type AdaptationEvidence,
  type AdaptationResult,
  type Baseline,
  type Claim,
  type ClaimProvenance,
  type Crystal,
  Intent,
  type IntentReport,
} from "../schemas/adaptation.ts";
import type { Acknowledgement, Verdict } from "../schemas/api.ts";
import { Checker } from "../schemas/common.ts";
import { createRecorder, type Recorder, type Watchers } from "./adaptation/recorder.ts";
import { ApiError } from "./errors.ts";
import type { RunsApi, SealedRun, SealOptions, SubmitOptions } from "./runs.ts";
import type { Session } from "./session.ts";

interface ClaimInput<Id extends string> {
  id: Id;
  statement: string;
  provenance: ClaimProvenance;
}

/** What a test asserts. Declare it `as const`, and the recorder's types will know its ids. */
export interface IntentInput<ActionId extends string = string, ClaimId extends string = string> {
  claims: readonly ClaimInput<ClaimId>[];
  hypotheses?: readonly ClaimInput<ClaimId>[];
  actions: readonly { id: ActionId; permittedSurfaces: readonly string[] }[];
}

type SealInput<ActionId extends string = string, ClaimId extends string = string> = Omit<
  SealOptions,
  "withhold"
> & { intent: IntentInput<ActionId, ClaimId> };

type AdaptationVerdict = Verdict<AdaptationResult>;

export interface AdaptationApi {
  /** Seals a test's claims and actions together with its accepted baseline. */
  seal(input: SealInput): Promise<SealedRun>;
  submit(
    run: string,
    evidence: AdaptationEvidence,
    options?: SubmitOptions,
  ): Promise<AdaptationVerdict>;
  /** Seals, and gives a recorder whose `finish` submits. */
  start<const ActionId extends string, const ClaimId extends string>(
    input: SealInput<ActionId, ClaimId> & NoInfer<Watchers<ActionId, ClaimId>>,
  ): Promise<Recorder<ActionId, AdaptationVerdict> & { run: string; url: string }>;
  /** The copy of a test's last accepted run, or null if there is none. */
  baseline(checker: string): Promise<Baseline | null>;
  acceptBaseline(run: string, options?: { reason?: string }): Promise<Acknowledgement>;
  /** Says what a BEHAVIOUR_CHANGED run was. Its verdict stays as it is. */
  adjudicate(
    run: string,
    ruling: { as: "defect" | "intended"; reason?: string },
  ): Promise<Acknowledgement>;
  /** Promotes a run's hypothesis, and gives the claim that may take its place in the intent. */
  promote(
    run: string,
    promotion: { hypothesis: string; by: string; reason?: string },
  ): Promise<Acknowledgement & { claim: Claim }>;
  /** Freezes a passed run's steps. A crystal serves as the intent of the fixed test. */
  crystallize(run: string): Promise<Crystal>;
  /** Lists the project's claims that rest on the implementation without a promotion. */
  checkIntent(): Promise<IntentReport>;
}

const explained = (reason: string | undefined): { reason?: string } => (reason ? { reason } : {});

export function adaptationApi(runs: RunsApi, session: Session): AdaptationApi {
  async function verdictOf(run: string): Promise<AdaptationVerdict> {
    const view = await runs.verdict<AdaptationResult>(run);
    if (view.kind !== "adaptation")
      throw new ValidationError(`${run} is a ${view.kind} run, with no claims.`);
    if (view.state !== "judged")
      throw new ValidationError(`${run} has no verdict yet.`, "run_open");
    return view;
  }

  const api: AdaptationApi = {
    async seal({ intent: { claims, hypotheses, actions }, checker, provenance }) {
      const intent = validate(Intent, { claims, hypotheses, actions }, "intent");
      const attempt = async (): Promise<SealedRun> => {
        const plan = { ...intent, baseline: await api.baseline(checker) };
        return runs.seal({ kind: "adaptation", plan, checker, provenance });
      };
      return attempt().catch((error) => {
        // Someone accepted a new baseline between the two requests.
        if (error instanceof ApiError && error.code === "precedent_changed") return attempt();
        throw error;
      });
    },

    submit: (run, evidence, options) =>
      runs.submit(run, evidence, options) as Promise<AdaptationVerdict>,

    async start(input) {
      const { act, finish } = createRecorder(input.intent, input);
      const { run, url } = await api.seal(input);
      const { provenance } = input;
      return { run, url, act, finish: async () => api.submit(run, await finish(), { provenance }) };
    },

    async baseline(checker) {
      const query = new URLSearchParams({ checker: validate(Checker, checker, "checker") });
      return (await session.json<{ baseline: Baseline | null }>(`/baseline?${query}`)).baseline;
    },

    acceptBaseline: (run, { reason } = {}) =>
      runs.decide(run, { type: "accept-baseline", ...explained(reason) }),

    adjudicate: (run, { as, reason }) =>
      runs.decide(run, { type: "adjudicate", as, ...explained(reason) }),

    async promote(run, { hypothesis: id, by, reason }) {
      const logged = await runs.decide(run, {
        type: "promote",
        hypothesis: id,
        by,
        ...explained(reason),
      });
      const { result, decisions } = await verdictOf(run);
      const statement = result?.hypotheses.find((each) => each.id === id)?.statement as string;
      const at = decisions.find(({ receipt }) => receipt === logged.receipt)?.at as string;
      const provenance = { kind: "agent-from-implementation", promotion: { by, at } } as const;
      return { ...logged, claim: { id, statement, provenance } };
    },

    async crystallize(run) {
      const verdict = await verdictOf(run);
      const withdrawn = verdict.decisions.some(({ decision }) => decision.type === "withdraw");
      return crystallize({
        ...verdict,
        standing: withdrawn ? "withdrawn" : verdict.standing,
      });
    },

    checkIntent: () => session.json<IntentReport>("/intent"),
  };
  return api;
}
