import { ValidationError } from "../../core/errors.ts";
import { acceptsAt } from "../../core/kinds/plants/scale.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import { isRefusal, isUndecided } from "../../core/text/judge-errors.ts";
import { bareWord, columnKey, verdictNamed } from "../../core/text/words.ts";
import type { PlantsBrief } from "../../schemas/plants.ts";
import type { Content } from "../../sdk/plants/blind.ts";
import { scoreOf } from "../../sdk/plants/grade.ts";
import { jsonIn } from "../formats/json.ts";
import { meansNoError } from "../formats/tables/numbers.ts";
import { cellText, isRecord } from "../formats/tables/rows.ts";
import { ABSTAIN } from "../formats/tables/scores.ts";

const GRADE = "(?:score|verdict|grade|rating|winner)";
const REVISION = new RegExp(
  `\\b(?:(?:final|revised|corrected) ${GRADE}\\b|${GRADE}(?:\\W*:| should\\b)|wait\\b|actually\\b.*\\bI (?:would |will )?(?:give|score|rate)\\b|on reflection)`,
  "i",
);
const PLACEHOLDER = /\{\{\s*([^{}\n]+?)\s*\}\}/g;

/** Gives the prompt for an item. A rubric that names no column is followed by them all. */
export function promptWriter(
  rubric: string,
  name: string,
  columns: readonly string[],
  tested: readonly string[],
): (item: Content) => string {
  const columnOf = (named: string): string | undefined =>
    columns.find((column) => columnKey(column) === columnKey(named));
  const named = [...rubric.matchAll(PLACEHOLDER)].map(([, each = ""]) => each);
  const unknown = named.find((each) => columnOf(each) === undefined);
  if (unknown !== undefined)
    throw new ValidationError(
      `${name} names {{${unknown}}}, but the handout's columns are ${nameSome(columns, 12)}.`,
    );
  if (named.length === 0) {
    const section = (item: Content, column: string): string =>
      `<${column}>\n${cellText(item[column])}\n</${column}>`;
    return (item) =>
      [rubric.trim(), ...columns.map((column) => section(item, column))].join("\n\n");
  }
  const unseen = tested.find((column) => !named.some((each) => columnOf(each) === column));
  if (unseen !== undefined)
    throw new ValidationError(
      `${name} never names {{${unseen}}}, so the judge would not see what it is to grade.`,
    );
  // One pass with a function, so that nothing in the content is read as a template.
  return (item) =>
    rubric.replace(PLACEHOLDER, (_, each) => cellText(item[columnOf(each) as string]));
}

export interface Terms extends Omit<PlantsBrief, "ids"> {
  threshold: number;
}

/** Lists the scores, since a small model otherwise writes the task's own answer as one. */
function scoreSchema(min: number, max: number): object {
  const range = max - min;
  const steps = Number.isInteger(range) && range > 1 && range <= 100 ? range : 20;
  const scores = Array.from({ length: steps + 1 }, (_, step) =>
    Number((min + (range * step) / steps).toPrecision(12)),
  );
  return { type: "number", enum: scores };
}

/** What the judge is told about the form of its reply, in words and as a JSON schema. */
export function replyFormat({ scale: { min, max, highRejects }, threshold, pair }: Terms) {
  const [name, meaning, type] = pair
    ? [
        "winner",
        `"A" if the first answer (${pair[0]}) is better, or "B" if the second (${pair[1]}) is`,
        { type: "string", enum: ["A", "B"] },
      ]
    : [
        "score",
        `a number from ${min} to ${max}, where ${threshold} or more ${highRejects ? "fails" : "passes"}`,
        scoreSchema(min, max),
      ];
  return {
    instruction: `You are a grader. Follow the rubric. Reply with one JSON object and nothing else, with the keys "reason" (one or two sentences) and "${name}" (${meaning}). Make "${name}" null only if you cannot decide.`,
    schema: {
      type: "object",
      // A model that must give some score gives the worst when it cannot decide.
      properties: { reason: { type: "string" }, [name]: { anyOf: [type, { type: "null" }] } },
      required: ["reason", name],
      additionalProperties: false,
    },
  };
}

const declines = (words: string): boolean => isRefusal(words) || isUndecided(words);

/** A verdict is taken only from where the reply ends, since its reasoning may quote the answer. */
function statedIn(reply: string): { stated: unknown; reason: unknown; verdict?: unknown } {
  const bare = reply.replace(/\s*```\s*$/, "");
  const undecided = { stated: null, reason: `The judge did not decide: ${quote(reply, 300)}` };
  const json = bare.endsWith("}") ? jsonIn(bare.slice(bare.indexOf("{"))) : undefined;
  if (isRecord(json)) {
    const members = new Map(Object.entries(json).map(([key, value]) => [columnKey(key), value]));
    const first = (...keys: string[]): unknown =>
      members.get(keys.find((key) => members.has(key)) ?? "");
    const stated = first("winner", "score", "verdict", "grade", "rating", "pass");
    const reason = first("reason", "reasoning", "explanation");
    // A model that is held to a schema has to put some score beside its refusal.
    const isDecided =
      meansNoError(first("error", "refusal")) &&
      first("abstain", "abstained") !== true &&
      !ABSTAIN.test(bareWord(cellText(first("verdict", "status")))) &&
      ![cellText(reason), bare.slice(0, bare.indexOf("{"))].some(declines);
    if (!isDecided) return undecided;
    return {
      stated,
      reason,
      verdict: first("verdict", "pass", "passed", "correct", "iscorrect", "grade", "result"),
    };
  }
  const labelled = [
    ...bare.matchAll(
      /^\W*(?:final )?(?:score|verdict|grade|rating|winner)\W*?:\**[ \t]*(\S+)[ \t]*$/gim,
    ),
  ];
  const [only] = labelled;
  if (declines(bare.replace(only?.[0] ?? "", ""))) return undecided;
  // A model may think again after its labelled line.
  const after = only ? bare.slice(only.index + only[0].length) : "";
  const isRevised = labelled.length > 1 || REVISION.test(after);
  const stated = isRevised ? undefined : (only?.[1] ?? bare.split("\n").at(-1));
  return { stated, reason: reply };
}

function gradeIn(stated: unknown): unknown {
  if (typeof stated !== "string") return stated;
  const word = bareWord(stated);
  // These may describe the grading, and not the answer.
  const verdict = /^(?:failed|invalid)$/.test(word) ? undefined : verdictNamed(word);
  if (verdict) return verdict === "accept";
  return /^-?\d+(?:\.\d+)?$/.test(word) ? Number(word) : stated;
}

const contradicts = (verdict: unknown, score: number, { scale, threshold, pair }: Terms): boolean =>
  !pair && typeof verdict === "boolean" && verdict !== acceptsAt(threshold, scale)(score);

/** A reply that is unreadable or off the scale gives no score, and a reason that says so. */
export function readReply(content: string, terms: Terms): { score: number | null; reason: string } {
  // Some models' templates open the thought for them.
  const reply = content.replace(/^(?!\s*[{`])[\s\S]*?<\/think>/, "").trim();
  // A thought that never ended reached no verdict.
  const { stated, reason, verdict } = statedIn(reply.startsWith("<think>") ? "" : reply);
  // Where high scores reject, a bare true could mean either.
  const isAmbiguous = terms.scale.highRejects && typeof stated === "boolean" && verdict !== stated;
  const grade = isAmbiguous ? undefined : gradeIn(stated);
  try {
    const score = scoreOf({ score: grade }, terms);
    if (score === null || !contradicts(gradeIn(verdict), score, terms))
      return { score, reason: cellText(reason) };
    return { score: null, reason: `The score and the verdict disagree: ${quote(reply, 300)}` };
  } catch {
    const fault =
      typeof grade === "number"
        ? `The score ${grade} is off the scale`
        : "The reply could not be read";
    return { score: null, reason: `${fault}: ${quote(reply, 300)}` };
  }
}
