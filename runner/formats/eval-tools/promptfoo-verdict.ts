import { isRefusal, isUndecided } from "../../../core/text/judge-errors.ts";
import { textOf } from "../json.ts";
import { breakageIn, hintsOfBreakage, mayTellOfError, tellsOfError } from "../tables/failures.ts";
import {
  BROKE,
  faultOfWords,
  type Grade,
  indecisive,
  MAY_HAVE_BROKEN,
  noVerdict,
} from "./judge-log.ts";

// promptfoo records a judge that broke as a failed assertion with a score of 0, so `pass` alone
// shows nothing. What does show a decision depends on the type. Checked against promptfoo 0.126.

export interface AssertionResult {
  pass?: boolean | null | undefined;
  score?: number | null | undefined;
  reason?: unknown;
  error?: unknown;
  componentResults?: readonly (AssertionResult | null)[] | null | undefined;
  assertion?:
    | { type?: string | null | undefined; weight?: unknown; threshold?: unknown }
    | null
    | undefined;
  metadata?: Record<string, unknown> | null | undefined;
  namedScores?: Record<string, unknown> | null | undefined;
}

/** What a whole file shows about the promptfoo that wrote it. */
export interface Writer {
  /** It sets `graderError` whenever a model's grading fails. */
  marksFailures: boolean;
  /** It gives metadata to every rubric that was decided. */
  marksDecisions: boolean;
}

/** These only compute, so they always decide. */
const COMPUTED =
  /^(?:i?contains|is-|equals|regex|starts-with|levenshtein|latency|cost|perplexity|rouge-|bleu|gleu|word-count|finish-reason|tool-call-f1|trace-|trajectory:(?:tool|step)|skill-used|guardrails|max-score)/;

/** For these promptfoo words the reason itself, and only a decision gets this wording. */
const DECISIONS = new Map([
  ["classifier", /^(?:Classification .* has|Maximum classification) score/s],
  ["moderation", /^(?:No (?:relevant )?m|M)oderation flags detected|^No output to moderate/],
  ["similar", /^(?:Similarity|Distance) -?\d/],
  ["meteor", /^METEOR (?:score|assertion passed)/],
  ["answer-relevance", /^Relevance -?\d/],
  ["context-recall", /^Recall \d/],
  ["context-relevance", /^Context relevance \d/],
  ["context-faithfulness", /^Faithfulness \d/],
  ["model-graded-closedqa", /^The submission (?:meets|does not meet) the criterion/],
]);

/** For these it catches every error, and always opens the reason in the same way. */
const CAUGHT_ERRORS = new Map([
  ["javascript", /^(?:Custom function threw error|Inline JavaScript execution is disabled)/],
  ["webhook", /^Webhook error/],
]);

const RUBRIC = /^(?:\w+-rubric|trajectory:goal-success)$/;
const MODEL_GRADED = /^(?:\w+-rubric|trajectory:goal-success|g-eval|(?:model-graded-)?factuality)$/;
const SCRIPT = /^(?:javascript|python|ruby|webhook)$/;
const SCRIPT_DECISION = /^(?:Python|Ruby) (?:code returned|score \S+ is less than)/;

/** The last resort, where nothing in the structure tells a rejection from a failure. */
const READS_AS_ERROR =
  /^(?:\w*Error\b|Traceback|Could not|Failed to|No output$|Unknown error|Invalid (?:category|response|option)|LLM[- ](?:proposed|does not propose)|G-Eval |Grader (?:response|returned|output)|Rate limit|Request (?:timed out|failed)|fetch failed|socket hang up|[45]\d\d\b)|^.{0,60}(?:malformed response|did not match expected format|execution failed|API (?:call |response )?error|API key|ECONN|ETIMEDOUT|worker (?:crashed|failed|exited))/i;

const baseTypeOf = ({ assertion }: AssertionResult): string =>
  (assertion?.type ?? "").replace(/^not-|:(?:cosine|dot|euclidean)$/g, "");

/** These read the provider's reply with no model of their own, so there the provider is the judge. */
export function readsReply(type = ""): boolean {
  const base = baseTypeOf({ assertion: { type } });
  if (/^(?:finish-reason|is-refusal|guardrails)$/.test(base)) return false;
  return COMPUTED.test(base) || SCRIPT.test(base) || /^(?:similar|meteor|assert-set)$/.test(base);
}

/** A failure's metadata holds at most the mark of one, and the rendered rubric. */
export function isDecidedRubric(result: AssertionResult): boolean {
  const { metadata } = result;
  if (!metadata || metadata.graderError || !RUBRIC.test(baseTypeOf(result))) return false;
  return Object.keys(metadata).join() !== "renderedAssertionValue";
}

/** Whether the judge decided. Null if the file cannot show it. */
function decided(result: AssertionResult, negated: boolean, writer: Writer): boolean | null {
  const type = baseTypeOf(result);
  const whole = (textOf(result.reason) ?? "").trim();
  const reason = whole.slice(0, 300);
  const { score = null } = result;
  if (result.metadata?.graderError) return false;
  const isScript = SCRIPT.test(type);
  if (isScript && breakageIn(result.metadata ?? {})) return false;
  // A script may catch its judge's error and give any score.
  const reasons = [reason, ...(result.componentResults ?? []).map((part) => part?.reason)];
  if (isScript && (result.error || reasons.some(tellsOfError))) return false;
  // No grade is below 0, so that is a judge's code for an error.
  if ((RUBRIC.test(type) || isScript) && (negated ? 1 - (score ?? 1) : (score ?? 0)) < 0)
    return false;
  // It goes by the reply's last letter, even at the end of a word.
  if (type === "model-graded-closedqa" && /\p{L}[YN]$/u.test(whole.slice(-3))) return false;
  // It compares whatever the judge wrote in place of a question.
  const questions = [result.metadata?.generatedQuestions ?? []].flat();
  if (questions.some((one) => faultOfWords(Object(one).question))) return false;
  if (COMPUTED.test(type)) return true;
  const words = whole.replace(/^The submission (?:meets|does not meet) the criterion:?/, "");
  if (isRefusal(words)) return false;
  if (isUndecided(words)) return null;
  if (isDecidedRubric(result)) return mayTellOfError(reason) ? null : true;
  // A failure scores 0, which older versions turned into a pass with 1 under `not-`.
  if (score && !(negated && score === 1)) return isScript && mayTellOfError(reason) ? null : true;
  if (type === "classifier" && negated && score === 0) return true;
  const wording = DECISIONS.get(type);
  if (wording) return wording.test(reason);
  const caught = CAUGHT_ERRORS.get(type);
  if (caught?.test(reason) || (!MODEL_GRADED.test(type) && tellsOfError(reason))) return false;
  if (caught) return mayTellOfError(reason) ? null : true;
  if (RUBRIC.test(type) && writer.marksDecisions) return false;
  if ((MODEL_GRADED.test(type) && writer.marksFailures) || SCRIPT_DECISION.test(reason))
    return true;
  return READS_AS_ERROR.test(reason) ? false : null;
}

export function verdictOf(
  result: AssertionResult,
  writer: Writer,
): Pick<Grade, "answer" | "doubt"> {
  const { pass, score, assertion } = result;
  const negated = assertion?.type?.startsWith("not-") === true;
  const shown = decided(result, negated, writer);
  if (shown === false) return { answer: BROKE };
  const hasHints =
    SCRIPT.test(baseTypeOf(result)) &&
    [result.metadata, result.namedScores].some((members) => hintsOfBreakage(members ?? {}));
  const doubt = shown === null || hasHints ? MAY_HAVE_BROKEN : undefined;
  const threshold = assertion?.threshold ?? undefined;
  if (assertion?.weight === 0) {
    // The pass is forced, so only the score is the judge's.
    if (score === 0 || score === 1) return { answer: score ? "accept" : "reject", doubt };
    if (threshold === undefined || negated || typeof score !== "number") {
      return {
        answer: indecisive(
          "a weight of 0 forces a pass; give the assertion a threshold or a weight",
        ),
      };
    }
    return { answer: score >= Number(threshold) ? "accept" : "reject" };
  }
  if (typeof pass !== "boolean") return { answer: indecisive("the judge gave no verdict") };
  // promptfoo passes a rubric whose judge left `pass` out, however low its score.
  const low = typeof score === "number" && (negated ? 1 - score : score) < 0.5;
  if (pass !== negated && low && threshold === undefined && RUBRIC.test(baseTypeOf(result))) {
    return {
      answer: noVerdict(
        "the rubric passed with a low score; if the judge gave that score, set a threshold",
      ),
    };
  }
  // And it fails one whose judge wrote `pass` in another way than true or yes.
  const high = (score ?? 0) >= Math.max(0.9, Number(threshold ?? 0));
  if (!pass && !negated && high && RUBRIC.test(baseTypeOf(result)))
    return {
      answer: noVerdict(
        "the rubric failed with a high score; have the judge give pass as true or false",
      ),
    };
  return { answer: pass ? "accept" : "reject", doubt };
}
