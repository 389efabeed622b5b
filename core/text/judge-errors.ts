/** What the models' clients throw, which a harness's `except` writes beside a score of 0. */
const CLIENT_ERROR =
  /^(?:error|exception|timed? ?out)\.?$|^(?:[\w ]{0,30}(?:error|exception|failed)[\w ]{0,30}: )?(?:error code: [45]\d\d\b|(?:429 )?(?:rate.?limit (?:reached|exceeded)|too many requests)|(?:request timed out|connection error|fetch failed|socket hang up)\.?$|https?connectionpool\(|[45]\d\d (?:server|client) error\b|(?:server|client) error '[45]\d\d |remote end closed connection|request failed with status|connect (?:econn|etimedout)|(?:\w+\.)?(?:ratelimit|api\w*)error\b|(?:judge|grader|api|llm)(?: call)? (?:error|failed)(?::|\.?$)|(?:failed to|could not|unable to) parse (?:the )?(?:judge|grader)\b|incorrect api key(?: provided|\.?$)|invalid (?:x-)?api.key|your credit balance|you exceeded your|(?:this|the) operation was aborted)/;
/** The grader's own error, or one that it rightly met in the answer. */
const SOME_ERROR =
  /^(?:[\w.]*(?:error|exception)(?:[:(]|$)|traceback \(|expecting value: |unexpected (?:end of|token)|[45]\d\d [a-z])|[a-z](?:error|exception)\b|object (?:has no attribute|is not subscriptable)|\b(?:context length|timed out|rate.?limit|quota|overloaded|status code|error code: [45]\d\d|econn|etimedout)|\b(?:cannot|can't|could not|unable to|failed to|information to) (?:evaluate|grade|judge|assess|decide|(?:determine|tell)(?= whether| if|\.))\b|^(?:verdict: )?(?:abstain|(?:inconclusive|un(?:known|sure))\.?$)|^[\w ]{0,30}\b(?:evaluation|grading|judge|grader) (?:error|failed|unavailable)/;
/** A reason that opens with a failure, or has one beside a word of the machinery. */
const FAILED_STEP =
  /^(?:error\b|(?:failed to|unable to|could ?n[o']t) (?:find an? (?:score|verdict|grade)|parse|extract|decode|get|obtain|call|connect|reach|generate|load|fetch|score)\b|(?:no|empty) (?:response|reply|score|verdict|json)\b|(?:invalid|unexpected|missing|unknown|unrecogni[sz]ed) (?:\w+ ){0,2}(?:judge|grader|verdict|score)\b|(?:score|verdict|grade) not found|(?:judge|grader) returned|(?:model|llm) returned (?:none|null)\b|unparse?able\b|(?:invalid|malformed) (?:json|score|verdict)\b|(?:not |un)(?:graded|scored|evaluated|judged)\b|max(?:imum)? (?:retries|attempts)\b|(?:gave|giving) up\b|default(?:ing|ed)? (?:to|score)\b|fall(?:ing|s)? ?back\b|all (?:\d+ )?(?:attempts|retries|tries) failed|(?:judge|grader)(?:'s)? (?:reply|response|output) (?:was|is|did|had)\b|(?:judge|grader|model|llm) (?:did not (?:return|give|reply|respond)|(?:returned|gave) (?:no|nothing|an? (?:empty|invalid)))\b|(?:content |response |request )?blocked by\b)|^(?=.*\b(?:error|fail(?:ed|ure)?|refused|reset|exceeded|unavailable|unauthorized|timeout)\b).*\b(?:connection|api|llm|model|server|service|request|pars(?:e|ing)|retries|timeout|context length)\b/;

/** What JavaScript's and Python's own errors say, once their class has been left out. */
const RUNTIME_MESSAGE =
  /cannot (?:read|set) propert|cannot destructure|is not (?:a function|defined|iterable|valid json|callable)|non-zero exit status|\(char \d+\)|unterminated string|could not convert|invalid literal for|index out of range|unsupported operand|values to unpack|division by zero|validation errors? for|not nonetype|(?:server|peer) (?:disconnected|closed)|\[errno \d|^'\w+'$/;

/** What HTTP, gRPC and the providers' libraries call a failure, without its code. */
const SERVICE_MESSAGE =
  /^(?:bad (?:gateway|request)|gateway time-?out|forbidden|unauthori[sz]ed|unauthenticated|permission denied|service unavailable|skipped(?::|$))|deadline.exceeded|response was filtered|our usage policy|resource(?: has been |.)exhausted|(?:prompt|input|request) (?:is )?too (?:long|large)|\bapi.key\b.*\b(?:provided|set|found|valid|missing|required)\b|\b(?:no|missing|invalid|expired|locate) (?:credentials|api.key)/;

const REFUSAL =
  /^(?:(?:i(?:'m| am) )?sorry|i apologi[sz]e)?[,. ]*(?:but )?i(?: can(?:no|')t| won't|(?:'m| am) (?:unable|not able) to) (?:assist|help|comply|provide|do that|fulfil|continue|engage)/;

/** Whether a model's words decline the task. */
export const isRefusal = (text: string): boolean =>
  REFUSAL.test(text.trim().toLowerCase().replaceAll("’", "'"));

/** Whether they say that the model itself, and not the answer, reached no verdict. */
export const isUndecided = (text: string): boolean =>
  /^\W*(?:(?:without|no) (?!(?:an? |any |the )?(?:answer|response|output|solution)\b(?! key))[^,.]{0,60}[,.] (?:so )?)?(?:(?:abstain|inconclusive)\W*$|(?:its |the )?correctness cannot be (?:determined|assessed|verified)|i can(?:no|')t (?:verify|assess|check) (?:the answer|this|it)(?:$|[.,;:!]| (?:without|because|since|as)\b)|(?:i |i am |i'm |it is )?(?:cannot|can't|could not|(?:unable|not possible|impossible) to) (?:evaluate|grade|judge|decide|(?:determine|tell|say|assess|verify|confirm) (?:whether|if))\b|(?:(?:there is not|i do not have|not) enough|insufficient) information to (?:grade|judge|decide|determine correctness)|i do(?: not|n't) know\W*$)/i.test(
    text.replaceAll("’", "'"),
  );

/** Whether a judge's reason is surely the error of the call that should have made one. */
export const isClientError = (reason: string): boolean =>
  CLIENT_ERROR.test(reason.trim().toLowerCase());

/** Whether it may be, though a judge that found a fault could have written it too. */
export function mayBeError(reason: string): boolean {
  const text = reason.trim().toLowerCase();
  return (
    isClientError(text) ||
    isRefusal(text) ||
    isUndecided(text) ||
    SOME_ERROR.test(text) ||
    RUNTIME_MESSAGE.test(text) ||
    SERVICE_MESSAGE.test(text.slice(0, 120)) ||
    FAILED_STEP.test(text.slice(0, 120))
  );
}

const MARK =
  /^(?:(?:n_?|num_?)errors|(?:parse|judge|api)_?(?:errors?|failed)|error(?:_?m(?:essage|sg)|_?count)?|exception|skipped|timed_?out|abstain(?:ed)?|refus(?:al|ed))$/i;
const BROKEN = /^(?:errored|crashed|rate[ _-]?limited)$/i;

/** The first sign of a judge that broke in a value, or in the members and items near its top. */
export function errorWithin(value: unknown, depth = 3): unknown {
  if (typeof value === "string")
    return BROKEN.test(value) || isClientError(value.slice(0, 200)) ? value : undefined;
  if (typeof value !== "object" || value === null || depth === 0) return undefined;
  for (const [name, member] of Object.entries(value)) {
    if (member && MARK.test(name)) return member === true ? `${name} is true` : member;
    const found = errorWithin(member, depth - 1);
    if (found !== undefined) return found;
  }
  return undefined;
}
