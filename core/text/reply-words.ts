// A judge's reply is prose or JSON, in which a verdict has only a few usual places.

const WORD = String.raw`\d+\.\d+|[\p{L}\p{N}_]+`;
const DRESS = String.raw`[ \t*"'\x60\[\]<>#\p{So}\p{Mn}]*`;
const HEADING = "verdict|grade|answer|decision|result|label|judge?ment|assessment|score|rating";
/** `Format assessment: good` is about one part of the answer. */
const OF_THE_WHOLE = String.raw`(?<!\p{L} )|(?<=(?:final|overall|my|the) )`;

/** `Correct: 4, got: 5` gives the right answer, where `Correct: it matches the key` is a verdict. */
const RIGHT_ANSWER = String.raw`correct:(?!\s*(?:yes\b|(?:\p{L}+\s+){2}\p{L}))|correct:[^]*\b(?:got|given|actual|but)\b`;
/** Not `It claims that the verdict is correct.` */
const OPENS_CLAUSE = String.raw`(?<=(?:^|[.!,;:\n]|\b(?:so|therefore|thus|hence|and))\s*(?:(?:the|my|final|overall) )*)`;
const VERDICT_IS = new RegExp(
  String.raw`\b(?=verdict|grade)${OPENS_CLAUSE}(verdict|grade) is (?=\w+(?:\.|$))|\[(result)\] ?`,
  "g",
);

/** The surest first. */
const PLACES = [
  `(?:${OF_THE_WHOLE})\\b(?:${HEADING})${DRESS}[:=>]\\s*${DRESS}(${WORD})${DRESS}(?:$|[.,;!\\r\\n}/(]|[-–—]\\s|(?<= )(?:because|since)\\b)`,
  `(?:\\n|[.!] )${DRESS}(${WORD})${DRESS}[.!]?$`,
  // Not a list's first number, nor `Passed: 3/5` or `Valid: no`.
  `^(?!\\d\\. |${RIGHT_ANSWER}|passed: ?\\d|failed: ?0|\\w+: ?no(?:$|[.,;\\n])|good:[^]*bad:)${DRESS}(${WORD})${DRESS}(?:$|[.:!\\r\\n]|[-–—]\\s|(?<=yes|no|pass|fail)(?:,| \\()(?!.*\\b(?:but|however)\\b))`,
].map((place) => new RegExp(place, "gu"));

/** Some words give a verdict only under their own heading. */
const plainVerdicts = (text: string): string =>
  text
    .replaceAll("**", "")
    .replace(/^the (?:answer|response) is (?=(?:in)?correct\.?$)/, "verdict: ")
    .replace(VERDICT_IS, "$1$2: ")
    .replace(/\bgrade: ?([ci])\b/g, (_, grade) => `grade: ${grade === "c" ? "pass" : "fail"}`)
    .replace(/"(?:is_?)?(?:pass(?:ed)?|correct|accept(?:ed)?)": ?(?=\d)/g, "verdict: ")
    .replace(
      /\b(?:is_?)?(?:pass(?:ed)?|correct|accept(?:ed)?)["']?: ?(true|false)\b/g,
      (_, flag) => (flag === "true" ? "verdict: pass" : "verdict: fail"),
    );

/** The words that follow a heading such as `Verdict:`, are a reply's last line or sentence, or open it. */
export function wordsSaid(reply: string): string[] {
  const text = plainVerdicts(reply.normalize("NFKC").trim().toLowerCase());
  return PLACES.flatMap((place) =>
    [...text.matchAll(place)].map(([, word]) => word as string).reverse(),
  );
}
