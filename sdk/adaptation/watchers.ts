import { messageOf } from "../../core/errors.ts";
import { type ActionReport, type ClaimReport, MAX_TEXT_LENGTH } from "../../schemas/adaptation.ts";

type Answer<Value> = () => Value | Promise<Value>;

/** These take no arguments, so that nothing the actor did or saw can reach them. */
export interface ActionWatch {
  /** The surface through which the action took effect, or null if it has not. Asked before and after. */
  tookEffectVia: Answer<string | null>;
  /** Whether this release still offers it on a permitted surface; null if that is unknown. */
  afforded: Answer<boolean | null>;
}

/** Whether a claim holds, or null if that is unknown. It is asked once. */
export type ClaimCheck<ActionId extends string = string> =
  Answer<boolean | null> | { after: ActionId; holds: Answer<boolean | null> };

export const DEFAULT_TIMEOUT_MS = 10_000;

const ALREADY_THERE =
  "it saw the effect before the action too. Reset the state first, or have it look for this action alone";

export const fitText = (text: string): string => text.slice(0, MAX_TEXT_LENGTH).toWellFormed();

/** An observer that throws, hangs or gives something else has not answered; the note says which. */
async function ask<Value>(
  question: () => unknown,
  fits: (answer: unknown) => answer is Value,
  timeoutMs: number,
): Promise<{ answer?: Value; note?: string }> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const late = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`no answer within ${timeoutMs} ms`)), timeoutMs);
  });
  try {
    const answer = await Promise.race([question(), late]);
    if (fits(answer)) return { answer };
    return {
      note: fitText(
        `unusable answer: ${JSON.stringify(answer)}${answer || fits(false) ? "" : "; give null for no effect"}`,
      ),
    };
  } catch (error) {
    return { note: fitText(messageOf(error) || "it threw") };
  } finally {
    clearTimeout(timer);
  }
}

const isTruth = (answer: unknown): answer is boolean | null =>
  answer === null || typeof answer === "boolean";

const isRoute = (answer: unknown): answer is string | null =>
  answer === null || (typeof answer === "string" && answer !== "" && answer.length <= 200);

/** An observer that does not answer has not seen it. */
export const hasEffect = async (watch: ActionWatch): Promise<boolean> =>
  Boolean((await ask(() => watch.tookEffectVia(), isRoute, DEFAULT_TIMEOUT_MS)).answer);

/** Asks the observer before the action and after it, since only a new effect is the actor's. */
export async function observe(
  watch: ActionWatch,
  timeoutMs: number,
  act: () => Promise<void>,
): Promise<Omit<ActionReport, "id" | "observer">> {
  const before = await ask(() => watch.tookEffectVia(), isRoute, timeoutMs);
  await act();
  const effect = await ask(() => watch.tookEffectVia(), isRoute, timeoutMs);
  const offer = await ask(() => watch.afforded(), isTruth, timeoutMs);
  const seen = { surfaceUsed: effect.answer ?? null, afforded: offer.answer ?? null };
  const doubt =
    effect.note ??
    (effect.answer && before.note && fitText(`before the action: ${before.note}`)) ??
    (effect.answer && before.answer && ALREADY_THERE);
  if (doubt) return { ...seen, postcondition: "unknown", note: doubt };
  const note = offer.note && { note: offer.note };
  if (!effect.answer) return { ...seen, postcondition: "unmet", ...note };
  return { ...seen, postcondition: "met", isNew: true, ...note };
}

export async function consult(
  check: ClaimCheck,
  timeoutMs: number,
): Promise<Omit<ClaimReport, "claim" | "observer">> {
  const question = typeof check === "function" ? check : () => check.holds();
  const { answer, note } = await ask(question, isTruth, timeoutMs);
  const verdict = typeof answer !== "boolean" ? "INCONCLUSIVE" : answer ? "PASS" : "FAIL";
  return { verdict, ...(note && { note }) };
}
