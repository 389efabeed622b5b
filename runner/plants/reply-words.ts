// A judge's reply is prose or JSON, in which a verdict has only a few usual places.

const WORD = String.raw`[\p{L}\p{N}_]+`;
const DRESS = String.raw`[ \t*"'\x60\[\]<>#]*`;
const HEADING = "verdict|grade|answer|decision|result|label|judge?ment|assessment|pass(?:ed)?";

const PLACES = [
  `^${DRESS}(${WORD})${DRESS}(?:$|[.:!\\r\\n]|[-–—]\\s)`,
  `\\n${DRESS}(${WORD})${DRESS}[.!]?$`,
  `\\b(?:${HEADING})${DRESS}[:=>]\\s*${DRESS}(${WORD})${DRESS}(?:$|[.,;!\\r\\n}/(]|[-–—]\\s)`,
].map((place) => new RegExp(place, "gu"));

/** Some words give a verdict only under their own heading. */
const plainVerdicts = (text: string): string =>
  text
    .replace(/\bgrade: ?([ci])\b/g, (_, grade) => `grade: ${grade === "c" ? "pass" : "fail"}`)
    .replace(/\bpass(?:ed)?["']?: ?(true|false)\b/g, (_, flag) =>
      flag === "true" ? "verdict: pass" : "verdict: fail",
    );

/** The words that open a reply, stand alone on its last line, or follow a heading such as `Verdict:`. */
export function wordsSaid(reply: string): string[] {
  const text = plainVerdicts(reply.normalize("NFKC").trim().toLowerCase());
  return PLACES.flatMap((place) => [...text.matchAll(place)].map(([, word]) => word as string));
}
