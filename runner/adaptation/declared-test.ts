import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Page, TestInfo } from "@playwright/test";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { validate } from "../../core/json/validate.ts";
import { adaptationProtocol } from "../../core/kinds/adaptation/protocol.ts";
import {
  type AdaptationEvidence,
  type AdaptationResult,
  type ClaimProvenance,
  MAX_LIST_LENGTH,
} from "../../schemas/adaptation.ts";
import type { Classification, Verdict } from "../../schemas/api.ts";
import { createRecorder, type Surface } from "../../sdk/adaptation/recorder.ts";
import {
  type ActionWatch,
  type ClaimCheck,
  consult,
  DEFAULT_TIMEOUT_MS,
  fitText,
  hasEffect,
} from "../../sdk/adaptation/watchers.ts";
import type { IntentInput } from "../../sdk/adaptation.ts";
import { clientOf } from "../../sdk/client.ts";
import { projectSettings } from "../project/config.ts";
import { findProvenance } from "../project/provenance.ts";
import { localSession } from "../project/session.ts";
import { stepErrors } from "./bypass.ts";
import { LATE_WRITE } from "./followers.ts";
import { apartFrom } from "./independence.ts";
import { type Pause, recordDetours, recordLocators } from "./locators.ts";
import { judgeBySnapshot, type Snapshot } from "./snapshot.ts";
import { type Detours, detoursInAnyTry, inAnyTry } from "./tries.ts";

/** What a test asserts, and how to see it without the page. */
export interface Expectations<Action extends string = string> {
  /** Who wrote the claims, or their provenance in full. */
  source: string | ClaimProvenance;
  /** For each action, the surface through which it took effect, or null. Only "ui" is permitted. */
  actions: Record<
    Action,
    | ActionWatch["tookEffectVia"]
    | (Partial<ActionWatch> & Pick<ActionWatch, "tookEffectVia"> & { permittedSurfaces?: string[] })
  >;
  /** Each claim in words, with its check. */
  claims: Record<string, ClaimCheck<NoInfer<Action>>>;
  /** The test's name in the project. Default: its file and title. */
  checker?: string;
}

/** Performs one action. What it does to the page is recorded. */
export type Act<Action extends string = string> = (
  action: Action,
  actor: () => unknown,
) => Promise<void>;

/** The `catchproof` fixture: declares a test's actions and claims, before any is performed. */
export type Declare = <const Action extends string>(
  expectations: Expectations<Action>,
) => Promise<Act<Action>>;

const WIND_DOWN_MS = 2000;

type Holds = Extract<ClaimCheck, () => unknown>;

type Ending = {
  verdict: Classification<AdaptationResult> | Verdict<AdaptationResult>;
  advice: string;
};

/** A short name that stays the same for the same words and code, however that is laid out. */
async function nameFor(words: string, code = ""): Promise<string> {
  const readable = words
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.slice(0, 6)
    .join("-")
    .slice(0, 50);
  return `${readable ?? "text"}-${(await sha256Hex(words + code.replace(/[\s;,()"']/g, ""))).slice(0, 6)}`;
}

async function snapshotOf(checker: string, info: TestInfo): Promise<Snapshot> {
  const path = info.snapshotPath(`${checker}.json`);
  const isUnseen = await inAnyTry("no-baseline", !existsSync(path), info);
  return { path, update: info.config.updateSnapshots, isUnseen };
}

/** Seals the intent if a project is set up. Gives the way to a verdict. */
async function begin(
  intent: IntentInput,
  checker: string,
  info: TestInfo,
): Promise<(evidence: AdaptationEvidence) => Promise<Ending>> {
  const settings = await projectSettings();
  if (!settings) {
    await adaptationProtocol.briefOf(validate(adaptationProtocol.plan, intent, "intent"));
    const snapshot = await snapshotOf(checker, info);
    return (evidence) => judgeBySnapshot(intent, evidence, snapshot);
  }
  const { adaptation } = clientOf(localSession(settings));
  const provenance = await findProvenance();
  const { run, url } = await adaptation.seal({ intent, checker, provenance });
  return async (evidence) => {
    const verdict = await adaptation.submit(run, evidence, { provenance });
    return { verdict, advice: `${verdict.summary.waitsFor ?? ""} Report: ${url}`.trim() };
  };
}

/** Why a run's claims, though they hold, are not vouched for. */
function doubtOf(
  { steps = [], actions }: AdaptationEvidence,
  bypassed: ReadonlyMap<string, readonly string[]>,
  info: TestInfo,
): string | undefined {
  if (info.errors.length > 0 || steps.some(({ error }) => error)) return "the test itself failed";
  const bypass = actions.find(({ id, surfaceUsed }) => {
    const permitted = bypassed.get(id);
    const { locators = [], detours = [] } = steps.find(({ action }) => action === id) ?? {};
    // Whatever it is called, the only surface of an action that works on elements is the page.
    const isPage = locators.some((one) => !detours.includes(one)) && `${permitted}` === surfaceUsed;
    return permitted && (surfaceUsed === "ui" || isPage);
  });
  return (
    bypass &&
    `the observer says that ${bypass.id} used the page, but the test turned to a script or an API, or failed on the page, before the effect was there`
  );
}

/** A claim that was refuted stays refuted. */
function inDoubt(evidence: AdaptationEvidence, note: string): AdaptationEvidence {
  const holds = ({ verdict }: { verdict: string }): boolean => verdict === "PASS";
  const acted = evidence.actions.every(({ postcondition }) => postcondition === "met");
  if (!acted || !evidence.verdicts.every(holds)) return evidence;
  const doubt = { verdict: "INCONCLUSIVE", note } as const;
  return { ...evidence, verdicts: evidence.verdicts.map((report) => ({ ...report, ...doubt })) };
}

/** They are kept out of the locators, which show that the action itself used something. */
function withDetoursAround(evidence: AdaptationEvidence, around: Detours): AdaptationEvidence {
  const steps = (evidence.steps ?? []).map((step) => {
    const others = around.get(step.action)?.map((one) => fitText(one)) ?? [];
    const detours = [...new Set([...(step.detours ?? []), ...others])].slice(0, MAX_LIST_LENGTH);
    return detours.length > 0 ? { ...step, detours } : step;
  });
  return { ...evidence, steps };
}

/** Starts one test's run: seals what it declared, and gives the way to act and to finish. */
export async function start(
  { source, actions, claims, checker }: Expectations,
  page: Page,
  setUp: Pause,
  info: TestInfo,
): Promise<{ act: Act; lookBack(): Promise<void>; finish(): Promise<Ending>; errors: unknown[] }> {
  const provenance =
    typeof source === "string" ? ({ kind: "human", author: source } as const) : source;
  const apart = apartFrom(page);
  const watched = Object.entries(actions).map(([id, given]) => {
    const watch = typeof given === "function" ? { tookEffectVia: given } : given;
    const tookEffectVia = apart(() => watch.tookEffectVia());
    return { id, permittedSurfaces: ["ui"], afforded: () => null, ...watch, tookEffectVia };
  });
  let hasFailedAssertion = false;
  const noting =
    (holds: Holds): Holds =>
    async () => {
      const { length } = info.errors;
      try {
        const answer = await apart(holds)();
        // As from a row that is gone.
        hasFailedAssertion ||= answer === undefined;
        return answer;
      } catch (error) {
        hasFailedAssertion ||=
          Object(error).name === "AssertionError" ||
          "matcherResult" in Object(error) ||
          /Cannot read propert/.test(`${error}`);
        throw error;
      } finally {
        // A soft assertion does not throw.
        hasFailedAssertion ||= info.errors.length > length;
      }
    };
  // The same words, checked by other code, are another claim.
  const idOf = (words: string, holds: Holds): Promise<string> =>
    nameFor(
      words,
      [
        holds,
        ...Object.values(actions).map((given) => Object(given).tookEffectVia ?? given),
      ].join(),
    );
  const checked = await Promise.all(
    Object.entries(claims).map(async ([statement, check]) =>
      typeof check === "function"
        ? { id: await idOf(statement, check), statement, check: noting(check) }
        : {
            // The same words, checked at another moment, are another claim.
            id: await idOf(`${statement} (after ${check.after})`, check.holds),
            statement,
            check: { after: check.after, holds: noting(() => check.holds()) },
          },
    ),
  );
  const intent = {
    claims: checked.map(({ id, statement }) => ({ id, statement, provenance })),
    actions: watched.map(({ id, permittedSurfaces }) => ({ id, permittedSurfaces })),
  };
  const recorder = createRecorder(intent, {
    actor: "playwright",
    observer: {
      name: "observer",
      actions: Object.fromEntries(watched.map((watch) => [watch.id, watch])),
    },
    oracle: {
      name: "oracle",
      claims: Object.fromEntries(checked.map(({ id, check }) => [id, check])),
    },
  });
  const [file, ...titles] = info.titlePath;
  const name =
    checker ??
    (await nameFor([...titles, file?.replaceAll("\\", "/"), info.project.name].join(" ")));
  const judge = await begin(intent, name, info);
  let waiting = watched.length;
  let lastAction: string | undefined;
  let acting: Promise<void> | undefined;
  const errors: unknown[] = [];
  /** The permitted surfaces of each action that may have gone round the page. */
  const bypassed = new Map<string, readonly string[]>();
  // What is done before an action can clear the way for it.
  let pause: Pause | undefined = setUp;
  const around = new Map<string, string[]>();
  const endPause = async (): Promise<string[]> => {
    const detours = (await pause?.()) ?? [];
    pause = undefined;
    return detours;
  };
  return {
    errors,
    async act(action, actor) {
      const detours = (await endPause()).map((step) => `beforehand, ${step}`);
      around.set(action, detours);
      acting = recorder.act(action, async ({ record }) => {
        // A step's write may start only while a claim is waiting for it.
        const surface: Surface = {
          record(step, options) {
            // Those that count have their number in their name.
            record(step, detours.includes(step) ? undefined : options);
            if (options?.isDetour) detours.push(step);
          },
        };
        const watch = watched.find(({ id }) => id === action) as (typeof watched)[number];
        const effectIsThere = (): Promise<boolean> => hasEffect(watch);
        const { wentRound } = await recordLocators(page, surface, actor, effectIsThere).catch(
          (error: unknown) => {
            errors.push(error);
            throw error;
          },
        );
        if (wentRound) bypassed.set(action, watch.permittedSurfaces);
      });
      await acting;
      around.set(action, [...detours]);
      if (--waiting === 0) lastAction = action;
      pause = await recordDetours(page, true);
    },
    // A later step may undo a claim. So may a clean-up, which the baseline then has too.
    async lookBack() {
      if (lastAction === undefined || !(await endPause()).includes(LATE_WRITE)) return;
      for (const [statement, check] of Object.entries(claims)) {
        if (
          (typeof check === "function" || check.after === lastAction) &&
          (await consult(check, DEFAULT_TIMEOUT_MS)).verdict === "FAIL"
        )
          around.get(lastAction)?.push(`afterwards, a step that undoes: ${statement}`);
      }
    },
    async finish() {
      // The page is closed by now, so an action that ran out of time is about to end.
      if (info.status === "timedOut")
        await Promise.race([acting?.catch(() => {}), sleep(WIND_DOWN_MS, null, { ref: false })]);
      await endPause();
      const recorded = await recorder.finish().catch(async (error: unknown) => {
        // Nothing shows what this try had found.
        await inAnyTry("refuted", true, info);
        throw error;
      });
      const evidence = withDetoursAround(recorded, await detoursInAnyTry(around, info));
      // An error in waiting for the effect does not undo the steps before it.
      const hasActed = (id: string): boolean =>
        errors.length === 0 ||
        (!errors.some((error) => stepErrors.has(Object(error))) &&
          !!evidence.steps?.some(
            ({ action, locators = [], detours = [] }) =>
              action === id && locators.some((one) => !detours.includes(one)),
          ));
      const isRefuted =
        evidence.actions.some(
          ({ id, postcondition, afforded }) =>
            postcondition === "unmet" && (afforded === false || hasActed(id)),
        ) ||
        hasFailedAssertion ||
        evidence.verdicts.some(({ verdict }) => verdict === "FAIL");
      const doubt = (await inAnyTry("refuted", isRefuted, info))
        ? "an earlier try of this test refuted a claim, or acted with no effect or no end"
        : doubtOf(evidence, bypassed, info);
      return judge(doubt ? inDoubt(evidence, doubt) : evidence);
    },
  };
}
