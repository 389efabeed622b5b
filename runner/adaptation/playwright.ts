import { test as base, type Page, type TestInfo } from "@playwright/test";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { ValidationError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { adaptationProtocol } from "../../core/kinds/adaptation/protocol.ts";
import type {
  AdaptationEvidence,
  AdaptationResult,
  ClaimProvenance,
} from "../../schemas/adaptation.ts";
import type { Classification, Verdict } from "../../schemas/api.ts";
import { createRecorder } from "../../sdk/adaptation/recorder.ts";
import type { ActionWatch, ClaimCheck } from "../../sdk/adaptation/watchers.ts";
import type { IntentInput } from "../../sdk/adaptation.ts";
import { clientOf } from "../../sdk/client.ts";
import { projectSettings } from "../project/config.ts";
import { findProvenance } from "../project/provenance.ts";
import { localSession } from "../project/session.ts";
import { recordLocators } from "./locators.ts";
import { judgeBySnapshot } from "./snapshot.ts";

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

type Ending = {
  verdict: Classification<AdaptationResult> | Verdict<AdaptationResult>;
  advice: string;
};

/** A short name that stays the same for the same words. */
async function nameFor(words: string): Promise<string> {
  const readable = words
    .toLowerCase()
    .match(/[a-z\d]+/g)
    ?.slice(0, 6)
    .join("-")
    .slice(0, 50);
  return `${readable ?? "text"}-${(await sha256Hex(words)).slice(0, 6)}`;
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
    const snapshot = {
      path: info.snapshotPath(`${checker}.json`),
      update: info.config.updateSnapshots,
    };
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

async function start(
  { source, actions, claims, checker }: Expectations,
  page: Page,
  info: TestInfo,
): Promise<{ act: Act; finish(): Promise<Ending & { failedExpects: unknown[] }> }> {
  const provenance =
    typeof source === "string" ? ({ kind: "human", author: source } as const) : source;
  const watched = Object.entries(actions).map(([id, watch]) => ({
    id,
    permittedSurfaces: ["ui"],
    afforded: () => null,
    ...(typeof watch === "function" ? { tookEffectVia: watch } : watch),
  }));
  const checked = await Promise.all(
    Object.entries(claims).map(async ([statement, check]) => ({
      id: await nameFor(statement),
      statement,
      check,
    })),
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
  // The recorder goes on after an actor throws, but a failed `expect` must still fail its test.
  const failedExpects: unknown[] = [];
  const noteFailedExpect = (error: unknown): never => {
    if (error instanceof Error && "matcherResult" in error) failedExpects.push(error);
    throw error;
  };
  return {
    act: (action, actor) =>
      recorder.act(action, (surface) =>
        recordLocators(page, surface, actor).catch(noteFailedExpect),
      ),
    finish: async () => ({ ...(await judge(await recorder.finish())), failedExpects }),
  };
}

/**
 * Playwright's `test`, with the fixture `catchproof`. The verdict is attached to the test, which
 * fails unless that verdict passed.
 */
export const test = base.extend<{ catchproof: Declare }>({
  async catchproof({ page }, use, info) {
    // A promise, so that a declaration which was not awaited, or was refused, still fails its test.
    let started: ReturnType<typeof start> | undefined;
    await use(async (expectations) => {
      if (started) throw new ValidationError("A test declares its actions and claims once.");
      started = start(expectations, page, info);
      return (await started).act;
    });
    if (!started) return;
    const { verdict, advice, failedExpects } = await (await started).finish();
    const { outcome, summary, reasons, result } = verdict;
    await info.attach("catchproof", {
      body: JSON.stringify(verdict, null, 2),
      contentType: "application/json",
    });
    info.annotations.push({
      type: "catchproof",
      description: `${summary.headline} ${advice}`.trim(),
    });
    if (outcome === "passed" && failedExpects.length > 0) throw failedExpects[0];
    if (outcome === "passed") return;
    const gaveUp = (result?.steps ?? []).flatMap(({ action, error }) =>
      error ? `"${action}" stopped with: ${error}` : [],
    );
    throw new Error([summary.headline, ...reasons, ...gaveUp, advice].join("\n").trim());
  },
});
