import { toHex } from "../core/crypto/bytes.ts";
import { digestOf, sha256Hex } from "../core/crypto/hash.ts";
import { randomBytes, randomName } from "../core/crypto/random.ts";
import { CatchproofError, limitExceeded } from "../core/errors.ts";
import { canonicalJson } from "../core/json/canonical.ts";
import { validate } from "../core/json/validate.ts";
import { PROTOCOLS } from "../core/kinds/protocols.ts";
import { checkRunBytes } from "../core/runs/parts.ts";
import { utf8Length } from "../core/text/utf8-length.ts";
import type { Acknowledgement, Proof, Run } from "../schemas/api.ts";
import type { Bundle } from "../schemas/bundle.ts";
import { type Brief, Checker, KindName } from "../schemas/common.ts";
import { LIMITS } from "../schemas/limits.ts";
import type { PlanOf } from "../schemas/plans.ts";
import { BODIES, type Body, type Opening, type Receipt } from "../schemas/receipts.ts";
import { ApiError, LogConflictError, ProofError } from "./errors.ts";
import { advised, isOutage } from "./outbox.ts";
import { publishable, redact } from "./secrets.ts";
import { checkedRun, type ProvenanceInput, type Session } from "./session.ts";
import { type SubmitApi, submitApi } from "./submit.ts";

export interface SealOptions {
  /** `NAME` or `NAME@VERSION`. */
  checker: string;
  /** Keep the plan from the worker too, and reveal it after the close. */
  withhold?: boolean;
  provenance?: ProvenanceInput;
}

export interface SealedRun {
  run: string;
  url: string;
  /** Secret while the run is open. A withheld run gets no verdict without it. */
  opening: Opening;
  proof: Proof;
  /** Earlier runs that used some of the same plant ids; null if that is not known yet. */
  reusedIn: number | null;
  /** How many of its plants an earlier run has disclosed. */
  disclosedPlants: number;
}

export type { SubmitOptions } from "./submit.ts";

export interface RunBrief<KindBrief extends Brief = Brief> {
  kind: KindName;
  checker: string;
  brief: KindBrief;
}

export interface RunsApi extends SubmitApi {
  /** Commits to a plan of any kind. A plan of the type `unknown` is checked only when this runs. */
  seal<Kind extends KindName, Plan>(
    input: SealOptions & {
      kind: Kind;
      plan: Plan & (unknown extends Plan ? unknown : PlanOf<Kind>);
    },
  ): Promise<SealedRun>;
  /** What the seal tells a runner. */
  brief<KindBrief extends Brief = Brief>(run: string): Promise<RunBrief<KindBrief>>;
  unanswered(run: string): Promise<string[]>;
  /** Ends a run as it stands, if it is still open, and reveals its plan if that was withheld. */
  close<Result = unknown>(
    run: string,
    options?: { opening?: Opening; reason?: string },
  ): Promise<Run<Result>>;
  /** The verdict, checked against its proof; or the progress of a run that has none. */
  verdict<Result = unknown>(run: string): Promise<Run<Result>>;
  bundle(run: string): Promise<Bundle>;
  /** Logs one of a kind's own decisions beside a verdict. */
  decide(
    run: string,
    decision: { type: string; [detail: string]: unknown },
  ): Promise<Acknowledgement>;
  /** Marks a run as one not to rely on. It stays in the log and in the counts. */
  withdraw(run: string, reason: string): Promise<Acknowledgement>;
  /** Deletes a judged run's contents for good. The log and the outcome stay. */
  erase(run: string, reason: string): Promise<Acknowledgement>;
}

const SIGNED_FIELDS = Object.keys(BODIES.verdict.shape);

/**
 * Gives an answer once the log has been checked and remembered as it now stands. Otherwise a restore
 * that lost a withdrawal would bring its pass back, in a sound bundle.
 */
async function unlessBehind<Answer>(session: Session, asked: Promise<Answer>): Promise<Answer> {
  const answer = await asked;
  try {
    await (await session.watch()).latest();
  } catch (error) {
    // A shared link opens a run but not the log, so only a conflict is an error.
    if (error instanceof LogConflictError) throw error;
  }
  return answer;
}

export const bundleText = (session: Session, run: string): Promise<string> =>
  unlessBehind(session, session.text(`/runs/${checkedRun(run)}/bundle`));

export function runsApi(session: Session): RunsApi {
  const pathOf = (run: string): string => `/runs/${checkedRun(run)}`;
  /** The last run's brief, so that sealing and then submitting fetches no ids. */
  let known: { run: string; seal: Body<"seal"> } | undefined;

  async function proven<Result>(run: string, view: Run | undefined): Promise<Run<Result>> {
    // A repeat of a logged receipt is acknowledged even once its run has been erased.
    if (!view) throw new CatchproofError("erased", `${run} has been erased, so it has no verdict.`);
    if (view.run !== run)
      throw new ProofError("bad_proof", `The service did not answer about ${run}.`);
    if (view.state === "judged") {
      const body = Object.fromEntries(
        Object.entries(view).filter(([name]) => SIGNED_FIELDS.includes(name)),
      );
      await (await session.watch()).checkProof(view.proof, {
        action: "verdict",
        run,
        bodyDigest: await digestOf(body),
      });
    } else if (view.outcome !== null) {
      throw new ProofError("bad_proof", `The service gave ${run} an outcome with no proof.`);
    }
    return view as Run<Result>;
  }

  async function reveal<Result>(run: string, opening: Opening): Promise<Run<Result>> {
    try {
      return await proven(
        run,
        (await session.send(await session.sign("reveal", opening, { run }))).run,
      );
    } catch (error) {
      if (error instanceof ApiError && error.code === "already_revealed") return api.verdict(run);
      throw error;
    }
  }

  async function sealOf(run: string): Promise<Body<"seal">> {
    if (known?.run === run) return known.seal;
    const seal = validate(
      BODIES.seal,
      (await session.json<Receipt>(`${pathOf(run)}/seal`)).body,
      "seal",
    );
    known = { run, seal };
    return seal;
  }

  async function amend(action: "decide" | "erase", run: string, body: object) {
    return unlessBehind(session, session.send(await session.sign(action, redact(body), { run })));
  }

  const api: RunsApi = {
    async seal({ kind, plan: given, checker, withhold, provenance }) {
      // As a member's name, so that it is refused and never altered.
      publishable({ [checker]: null }, "the checker");
      const plan = publishable(given, "the plan");
      const protocol = PROTOCOLS[validate(KindName, kind, "kind")];
      validate(Checker, checker, "checker");
      const brief = await protocol.briefOf(validate(protocol.plan, plan, "plan"));
      const opening: Opening = { kind, plan, salt: toHex(randomBytes(32)) };
      const openingText = canonicalJson(opening);
      const least = protocol.leastBytes?.(brief) ?? 0;
      checkRunBytes(
        least + (withhold ? 0 : openingText.length),
        "The plan with its shortest answers",
      );
      const seal = { kind, checker, commitment: await sha256Hex(openingText), brief };
      const run = `run_${randomName(20)}`;
      const text = JSON.stringify(await session.sign("seal", seal, { run, provenance }));
      const withPlan = `${text.slice(0, -1)},"opening":${openingText}}`;
      // For a withheld plan too, or it could be sealed and then never revealed.
      if (utf8Length(withPlan) > LIMITS.requestBytes)
        throw limitExceeded("requestBytes", "The size of the plan and its seal");
      try {
        const answer = await session.send(withhold ? text : withPlan);
        await (await session.watch()).checkProof(answer.proof, {
          action: "seal",
          run,
          bodyDigest: await digestOf(seal),
        });
        known = { run, seal };
        return {
          run,
          url: (await proven(run, answer.run)).url,
          opening,
          proof: answer.proof as Proof,
          reusedIn: answer.reusedIn ?? null,
          disclosedPlants: answer.disclosedPlants ?? 0,
        };
      } catch (error) {
        if (error instanceof ApiError && !isOutage(error)) throw error;
        // The seal may have landed though its answer did not, and would then stay open unnamed.
        const advice = `If the seal was logged all the same, its run is ${run}. Close that run before you seal again.`;
        throw advised(Object.assign(error as Error, { run }), advice);
      }
    },

    async brief<KindBrief extends Brief>(run: string) {
      const { kind, checker, brief } = await sealOf(run);
      return { kind, checker, brief: validate(PROTOCOLS[kind].brief, brief, "brief") as KindBrief };
    },

    ...submitApi(session, { sealOf, proven, close: (run, options) => api.close(run, options) }),

    unanswered: async (run) =>
      (await session.json<{ ids: string[] }>(`${pathOf(run)}/unanswered`)).ids,

    async close(run, { opening, reason } = {}) {
      let view: Run;
      try {
        view = await proven(
          run,
          (
            await session.send(
              await session.sign("close", redact(reason ? { reason } : {}), { run }),
            )
          ).run,
        );
      } catch (error) {
        if (!(error instanceof ApiError && error.code === "run_closed")) throw error;
        // Revealing comes first, since a private project's sealer may not be allowed to read.
        return opening ? reveal(run, opening) : api.verdict(run);
      }
      if (view.state === "judged" || !opening) return view as Run<never>;
      return reveal(run, opening);
    },

    verdict: async (run) => proven(run, await session.json<Run>(pathOf(run))),
    bundle: async (run) => unlessBehind(session, session.json<Bundle>(`${pathOf(run)}/bundle`)),
    decide: (run, decision) => amend("decide", run, decision),
    erase: (run, reason) => amend("erase", run, { reason }),
    withdraw: (run, reason) => api.decide(run, { type: "withdraw", reason }),
  };
  return api;
}
