import { validate } from "../../../core/json/validate.ts";
import { quote } from "../../../core/text/format.ts";
import { wordsSaid } from "../../../core/text/reply-words.ts";
import { memberOf, verdictNamed } from "../../../core/text/words.ts";
import { isObject, type JsonObject, textOf } from "../json.ts";
import { endedEarly, ONE_WORD_TOKENS } from "../model-ending.ts";
import { breakageIn, hintsOfBreakage, mayTellOfError } from "../tables/failures.ts";
import { REPLY } from "../tables/odd-rows.ts";
import { inspectLog, ofTheJudge, type Sample } from "./inspect-log.ts";
import {
  type Answer,
  BROKE,
  checkedByReason,
  cutOff,
  faultOfWords,
  type Grade,
  indecisive,
  type JudgeLog,
  MAY_HAVE_BROKEN,
  noVerdict,
  REFUSED,
  shortfall,
} from "./judge-log.ts";

/** Inspect's own model graders keep their transcript. */
const keepsGrading = (score: unknown): boolean =>
  isObject(score) && isObject(score.metadata) && "grading" in score.metadata;

export function readInspect(document: unknown, name: string): JudgeLog {
  const log = validate(inspectLog, document, `${name}: log`);
  const samples = log.samples ?? [];
  const planned = (log.eval.dataset?.sample_ids?.length ?? 0) * (log.eval.config?.epochs ?? 1);
  const incomplete =
    samples.length === 0
      ? ["The log holds no samples. Was it written with --no-log-samples?"]
      : shortfall("sample", Math.max(planned, log.results?.total_samples ?? 0), samples.length);
  if (log.status !== "success") incomplete.unshift(`The log's status is ${quote(log.status)}.`);
  const rows = samples.map((sample) => {
    const { id, epoch, scores, score, metadata, error, output } = sample;
    return {
      id: String(id),
      fields: metadata ?? {},
      seen: Object.values(scores ?? {}).some(keepsGrading) ? textOf(output?.completion) : undefined,
      isCached: (sample.events ?? []).some((event) => "cache" in event && event.cache === "read"),
      epoch,
      errored: Boolean(error),
      reason: textOf(isObject(error) ? error.message : error),
      grades: Object.entries(scores ?? (score ? { score } : {})).flatMap(([scorer, given]) =>
        gradesOf(scorer, isObject(given) ? given : {}, sample),
      ),
    };
  });
  return { format: "inspect", rows, incomplete };
}

/** How versions without `reason` explain an incorrect grade that they gave to an unreadable reply. */
const UNREAD = /^(?:Grade not found in model output|Scoring pattern not matched in output)/;

/** Inspect's word for an ending that it does not know, which some providers give to every reply. */
const UNKNOWN = "unknown";

function replyFault(reply: Sample["output"], mayBeCut = false): Answer | undefined {
  const { stop_reason: stop, stop_details: details, message } = reply?.choices?.[0] ?? {};
  if (details?.type === "refusal" || message?.content.some(({ refusal }) => refusal))
    return REFUSED;
  if (reply?.error || message?.tool_calls.some(({ parse_error }) => parse_error)) return BROKE;
  if (endedEarly(stop) && stop !== UNKNOWN && !(mayBeCut && stop === "max_tokens"))
    return cutOff(stop);
  return undefined;
}

type TurnEvent = Exclude<NonNullable<Sample["events"]>[number], { event: "span_begin" }>;
type ModelCall = Extract<TurnEvent, { event: "model" }>;

/** Scorers run in turn, so an event belongs to the last that began, or else to the solver. */
function turnOf(scorer: string | undefined, { events }: Sample): TurnEvent[] {
  let running: string | undefined;
  return (events ?? []).flatMap((event) => {
    if (event.event !== "span_begin") return running === scorer ? [event] : [];
    running = event.name;
    return [];
  });
}

function callFault({ error, output, config }: ModelCall): Answer | undefined {
  if (error || (output.completion === "" && output.choices?.[0]?.stop_reason === "stop"))
    return BROKE;
  const mayBeCut = (config?.max_tokens ?? Infinity) <= ONE_WORD_TOKENS;
  return faultOfWords(output.completion) ?? replyFault(output, mayBeCut);
}

/** A call that failed is forgiven only if the same model was then asked the same again. */
function turnFault(turn: readonly TurnEvent[], calls: readonly ModelCall[]): Answer | undefined {
  const last = turn.at(-1);
  if (last?.event === "logger" && mayTellOfError(last.message.message)) return BROKE;
  const faults = calls.map((call, at) => {
    const isRetried = calls
      .slice(at + 1)
      .some(
        (later) =>
          later.model === call.model &&
          later.input === call.input &&
          later.input_refs === call.input_refs,
      );
    // A judge may be asked the same several times over, and a reply that was cut off still has a vote.
    const isVote = !call.error && replyFault(call.output) !== undefined;
    return isRetried && !isVote ? undefined : callFault(call);
  });
  return faults.find(Boolean);
}

/** Inspect scores a sample even when no judge decided. This says why the value is not a verdict. */
function faultOf(score: JsonObject, sample: Sample): Answer | undefined {
  const { limit, invalidation, output, metadata: given } = sample;
  const metadata = isObject(score.metadata) ? score.metadata : {};
  if (invalidation) return indecisive("the sample was invalidated");
  if (limit) return indecisive("a limit cut the sample off");
  if (Array.isArray(score.history) && score.history.length > 0) {
    return indecisive("the score was edited after the run");
  }
  // A model grader keeps its transcript, and does decide on an empty answer. Any other scorer
  // reads the model's output, so there the model is the judge.
  const graded = "grading" in metadata;
  const reason = graded && score.reason === "no_response" ? undefined : score.reason;
  if (reason) return indecisive(`the scorer gave the reason ${quote(String(reason))}`);
  if (
    metadata.unscored_reason ||
    metadata.error ||
    breakageIn(metadata) ||
    UNREAD.test(String(score.explanation))
  )
    return BROKE;
  if (graded) return undefined;
  if (breakageIn({ ...ofTheJudge(given), ...sample.store })) return BROKE;
  if (score.answer === "" && score.explanation === "") return BROKE;
  // A solver may hand on a stored answer as the output, and that may well be a refusal.
  const stored = Object.values(given ?? {});
  const said = [output?.completion, score.answer].filter((words) => !stored.includes(words));
  return replyFault(output) ?? said.map(faultOfWords).find(Boolean);
}

/** A cascade whose grader gave no grade hands back the rejection of its cheaper stage. */
function cascadeFault(score: JsonObject, calls: readonly ModelCall[]): Answer | undefined {
  const isCascade = isObject(score.metadata) && "decided_by" in score.metadata;
  const said = textOf(calls.at(-1)?.output.completion);
  if (!isCascade || said === undefined || keepsGrading(score)) return undefined;
  const isItsOwn =
    answerOf(score.value) === "accept" || `${score.explanation}`.includes(said.trim());
  return isItsOwn ? undefined : BROKE;
}

const verdictIn = (reply: string): string | undefined =>
  wordsSaid(reply).map(verdictNamed).find(Boolean);

const byModel = ({ model }: ModelCall): unknown => model;

/** Inspect's own graders ask once, so each question to a model is another member of a panel. */
const byQuestion = ({ model, input, input_refs }: ModelCall): string =>
  JSON.stringify([model, input, input_refs]);

/** Whether as many of those that a scorer asked gave no verdict as gave one, so that their votes could have turned it. */
function lacksVotes(calls: readonly ModelCall[], memberOf = byModel): boolean {
  const isVote = (reply = ""): boolean =>
    !!verdictIn(reply) || /\bgrade\W*:\W*[cip]\b/i.test(reply);
  const voted = calls.filter(({ output }) => isVote(textOf(output.completion)));
  const [asked, voters] = [calls, voted].map((some) => new Set(some.map(memberOf)).size) as [
    number,
    number,
  ];
  return voters > 0 && asked >= 2 * voters;
}

/** One reply speaks for several if none of the others gives another verdict. */
function jointReply(replies: readonly string[]): string | undefined {
  const verdicts = replies.map(verdictIn);
  const named = new Set(verdicts.filter(Boolean));
  if (named.size === 0) return new Set(replies).size === 1 ? replies[0] : undefined;
  return named.size === 1 ? replies[verdicts.findLastIndex(Boolean)] : undefined;
}

/** What a scorer read: its calls to a model, or else the sample's output, unless that was stored. */
function replyBehind(
  calls: readonly ModelCall[],
  { output, metadata }: Sample,
): string | undefined {
  const answered = calls.filter(({ error }) => !error);
  if (answered.length > 0)
    return jointReply(answered.flatMap(({ output }) => textOf(output.completion) ?? []));
  const isStored = Object.values(metadata ?? {}).includes(output?.completion);
  return isStored ? undefined : textOf(output?.completion);
}

/** A scorer with a client of its own may keep the reply in its metadata, or as its answer. */
function keptReply({ answer, metadata }: JsonObject, sample: Sample): string | undefined {
  const [, reply] =
    Object.entries(isObject(metadata) ? metadata : {}).find(([key]) => REPLY.test(memberOf(key))) ??
    [];
  if (typeof reply === "string") return reply;
  const isGraded = JSON.stringify(sample.metadata ?? {}).includes(
    JSON.stringify(`${answer}`).slice(1, -1),
  );
  return isGraded || !verdictIn(`${answer}`) ? undefined : textOf(answer);
}

/** What a reply gives under one key. One that gives a verdict elsewhere cannot bear out each of several scores. */
function partOf(reply: string | undefined, key: string): string | undefined {
  const pairs = reply?.matchAll(/(?<![\w-])([\w-]+)["'*]*:[\s"'*]*([\w.]+)/g) ?? [];
  const own = [...pairs].findLast(([, name]) => name?.toLowerCase() === key.toLowerCase());
  return own?.[2] ?? (reply && wordsSaid(reply).length === 0 ? reply : undefined);
}

/** A solver may ask the judge on the side, and store its reply for the scorer. */
function sideCalls(sample: Sample): ModelCall[] {
  const calls = turnOf(undefined, sample).filter((event) => event.event === "model");
  const gaveOutput = calls.some(({ output }) => output.completion === sample.output?.completion);
  return gaveOutput ? [] : calls;
}

/** A score that is an object holds several, which are named `scorer.key`. */
function gradesOf(scorer: string, score: JsonObject, sample: Sample): Grade[] {
  const turn = turnOf(scorer, sample);
  const isModelGraded = keepsGrading(score);
  const own = turn.filter((event) => event.event === "model");
  const calls = own.length > 0 ? own : sideCalls(sample);
  const ownReply = isModelGraded && own.length === 0 ? undefined : replyBehind(own, sample);
  const whole =
    ownReply ?? (calls.length > own.length ? replyBehind(calls, sample) : keptReply(score, sample));
  const fault =
    faultOf(score, sample) ??
    turnFault(turn, calls) ??
    cascadeFault(score, calls) ??
    (isModelGraded && lacksVotes(own, byQuestion)
      ? indecisive("too many of the panel gave no grade")
      : undefined);
  const grade = (value: unknown, reply: string | undefined) => {
    const given = {
      answer: fault ?? answerOf(value),
      word: fault ? undefined : value,
      reason: textOf(score.explanation),
      reply,
      ...((own.length === 0 || isModelGraded) && { target: sample.target }),
    };
    if (isModelGraded)
      return mayTellOfError(given.reason) ? { ...given, doubt: MAY_HAVE_BROKEN } : given;
    const last = calls.at(-1)?.output ?? sample.output;
    const isUnsure =
      turn.some(({ event }) => event === "logger") ||
      lacksVotes(own) ||
      last?.choices?.[0]?.stop_reason === UNKNOWN ||
      // It was to give its verdict through a tool.
      (calls.some(({ tools }) => tools.length > 0) &&
        !calls.some(({ output }) => output.choices?.[0]?.message?.tool_calls.length)) ||
      [score.metadata, score.value].filter(isObject).some(hintsOfBreakage);
    return checkedByReason({ ...given, ...(isUnsure && { doubt: MAY_HAVE_BROKEN }) });
  };
  if (!isObject(score.value)) return [{ grader: scorer, ...grade(score.value, whole) }];
  const parts = Object.entries(score.value);
  return parts.map(([key, part]) => ({
    grader: `${scorer}.${key}`,
    alias: scorer,
    ...grade(part, parts.length > 1 ? partOf(whole, key) : whole),
  }));
}

const WORDS = new Map<string, Answer>([
  ["c", "accept"],
  ["yes", "accept"],
  ["true", "accept"],
  ["i", "reject"],
  ["no", "reject"],
  ["false", "reject"],
  ["p", "partial"],
  ["n", indecisive("the grade is N, for no answer")],
]);

function answerOf(value: unknown): Answer {
  if (value === null || value === undefined) return indecisive("the sample is unscored");
  if (Array.isArray(value) || isObject(value)) return indecisive("the score is not a single value");
  const word = String(value).trim().toLowerCase();
  const isNumber = /^[-+]?[\d.]+(?:e[-+]?\d+)?$/.test(word) && Number.isFinite(Number(word));
  if (isNumber) return Number(word);
  return WORDS.get(word) ?? noVerdict("the grade is not C, I, P, N, yes, no or a number");
}
