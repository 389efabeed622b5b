import { digestOf } from "../../core/crypto/hash.ts";
import { messageOf, ValidationError } from "../../core/errors.ts";
import { idsOf } from "../../core/kinds/adaptation/intent.ts";
import { gist } from "../../core/kinds/adaptation/provenance.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import {
  type ActionReport,
  type AdaptationEvidence,
  type ClaimReport,
  MAX_LIST_LENGTH,
  type Step,
} from "../../schemas/adaptation.ts";
import { lookUp } from "../../schemas/dictionary.ts";
import {
  type ActionWatch,
  type ClaimCheck,
  consult,
  DEFAULT_TIMEOUT_MS,
  fitText,
  observe,
} from "./watchers.ts";

/** The ids of an intent, which is all that a recorder needs of it. */
export interface Outline<ActionId extends string = string, ClaimId extends string = string> {
  actions: readonly { readonly id: ActionId }[];
  claims: readonly { readonly id: ClaimId }[];
  hypotheses?: readonly { readonly id: ClaimId }[];
}

export interface Watchers<ActionId extends string = string, ClaimId extends string = string> {
  /** The name of what drives the system: a healer, an agent, a frozen script. */
  actor: string;
  /** Goes round the actor to see that each action took effect. */
  observer: { name: string; actions: Record<ActionId, ActionWatch> };
  /** Checks each claim and hypothesis against the system's state: after the last action, or `after` another. */
  oracle: { name: string; claims: Record<ClaimId, ClaimCheck<ActionId>> };
  /** How long an observer or oracle may take over one answer. */
  timeoutMs?: number;
}

/** All that the actor's code is given. It has no way to say that anything worked. */
export interface Surface {
  /**
   * Notes a selector, route or piece of markup that the actor used. A detour, such as a typed
   * address, might get round a broken page, so a person must accept each new one.
   */
  record(locator: string, options?: { isDetour?: boolean }): void;
}

export type Actor = (surface: Surface) => undefined | void | Promise<void>;

export interface Recorder<ActionId extends string = string, Ending = AdaptationEvidence> {
  /** Runs the actor between two looks by the observer. An actor that throws has given up. */
  act(action: ActionId, actor: Actor): Promise<void>;
  /** Ends the recording. Calling it again gives the same. */
  finish(): Promise<Ending>;
}

/** Refuses, before anything runs, a set-up that could only give AMBIGUOUS. */
function checkWatchers(outline: Outline, { actor, observer, oracle }: Watchers): void {
  for (const name of [actor, observer.name, oracle.name]) {
    if (typeof name === "string" && name.trim() !== "" && name.length <= 200) continue;
    throw new ValidationError(
      "The actor, observer and oracle each need a name of 1 to 200 characters.",
    );
  }
  if ([observer.name, oracle.name].some((name) => gist(name) === gist(actor))) {
    throw new ValidationError(`${quote(actor)} is the actor, so it cannot also observe or judge.`);
  }
  const actions = idsOf(outline.actions);
  const claims = idsOf([...outline.claims, ...(outline.hypotheses ?? [])]);
  const unwatched = [
    ...actions.filter((id) => !lookUp(observer.actions, id)),
    ...idsOf(outline.claims).filter((id) => !lookUp(oracle.claims, id)),
  ];
  if (unwatched.length > 0) {
    throw new ValidationError(`The observer or oracle has no function for ${nameSome(unwatched)}.`);
  }
  for (const id of claims) {
    const check = lookUp(oracle.claims, id);
    if (typeof check !== "object" || actions.includes(check.after)) continue;
    throw new ValidationError(
      `${quote(id)} is checked after ${quote(String(check.after))}, which is not an action.`,
    );
  }
}

async function perform(action: string, actor: Actor): Promise<Step> {
  const locators: string[] = [];
  const detours = new Set<string>();
  const record: Surface["record"] = (locator, options) => {
    const text = fitText(String(locator));
    if (locators.length < MAX_LIST_LENGTH) locators.push(text);
    if (!options?.isDetour || detours.size >= MAX_LIST_LENGTH) return;
    // A detour that was accepted once does not vouch for a second.
    const times = locators.filter((one) => one === text).length;
    detours.add(detours.has(text) ? fitText(`${times} times: ${text}`) : text);
  };
  const step = (): Step => ({
    action,
    locators: [...locators],
    ...(detours.size > 0 && { detours: [...detours] }),
  });
  try {
    await actor({ record });
    return step();
  } catch (error) {
    return { ...step(), error: fitText(messageOf(error) || "no reason") };
  }
}

async function fingerprintOf(steps: Step[]): Promise<string | null> {
  if (!steps.some(({ locators, error }) => locators.length > 0 || error)) return null;
  return `sha256:${await digestOf(steps.map(({ action, locators }) => [action, locators]))}`;
}

/**
 * Records one execution of a self-healing test, keeping the actor apart from its observers.
 *
 * @example
 * ```js
 * import { createRecorder } from "catchproof";
 *
 * let savedVia = null;
 * const save = { tookEffectVia: () => savedVia, afforded: () => true };
 * const recorder = createRecorder(
 *   { actions: [{ id: "save" }], claims: [{ id: "kept" }] },
 *   {
 *     actor: "healer",
 *     observer: { name: "store", actions: { save } },
 *     oracle: { name: "store", claims: { kept: () => savedVia !== null } },
 *   },
 * );
 * await recorder.act("save", (surface) => {
 *   surface.record("#save");
 *   savedVia = "ui";
 * });
 * console.log(await recorder.finish());
 * ```
 */
export function createRecorder<const ActionId extends string, const ClaimId extends string>(
  outline: Outline<ActionId, ClaimId>,
  watchers: NoInfer<Watchers<ActionId, ClaimId>>,
): Recorder<ActionId> {
  checkWatchers(outline, watchers);
  const { observer, oracle, timeoutMs = DEFAULT_TIMEOUT_MS } = watchers;
  const waiting = new Set<string>(idsOf(outline.actions));
  const steps: Step[] = [];
  const actions: ActionReport[] = [];
  const verdicts: ClaimReport[] = [];
  let acting: string | null = null;
  let finished: Promise<AdaptationEvidence> | undefined;

  async function judge(after: string | null): Promise<void> {
    // Once an action has not happened, a verdict would be about some other scenario.
    if (actions.some(({ postcondition }) => postcondition === "unmet")) return;
    for (const { id } of [...outline.claims, ...(outline.hypotheses ?? [])]) {
      const check = lookUp<ClaimCheck>(oracle.claims, id);
      if (!check || (typeof check === "function" ? null : check.after) !== after) continue;
      verdicts.push({ claim: id, observer: oracle.name, ...(await consult(check, timeoutMs)) });
    }
  }

  function checkIdle(): void {
    if (acting === null) return;
    throw new ValidationError(`The action ${quote(acting)} is still running. Await each act().`);
  }

  async function conclude(): Promise<AdaptationEvidence> {
    return { actor: watchers.actor, surface: await fingerprintOf(steps), steps, actions, verdicts };
  }

  return {
    async act(action, actor) {
      checkIdle();
      if (finished) throw new ValidationError("The recording is finished.");
      if (!waiting.delete(action)) {
        throw new ValidationError(`${quote(action)} is not in the plan, or was already performed.`);
      }
      acting = action;
      const seen = await observe(observer.actions[action], timeoutMs, async () => {
        steps.push(await perform(action, actor));
      });
      actions.push({ id: action, observer: observer.name, ...seen });
      await judge(action);
      // Any later, the test's clean-up could have made the claims true.
      if (waiting.size === 0) await judge(null);
      acting = null;
    },

    async finish() {
      checkIdle();
      finished ??= conclude();
      return finished;
    },
  };
}
