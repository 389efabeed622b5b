import type { CaseDefinition, Difference, Edit } from "../../../schemas/mutation.ts";
import type { ReportedCase } from "../../../schemas/mutation-result.ts";

export const MOST_DIFFERENCES = 5;
const LONGEST_SIDE = 600;
const CONTEXT = 100;

/** Cuts long texts to a stretch that holds the first place where they differ. */
export function clipDifference({ path, line, before, after }: Difference): Difference {
  let same = 0;
  while (before && after && same < before.length && before[same] === after[same]) same++;
  const isLong = Math.max(before?.length ?? 0, after?.length ?? 0) > LONGEST_SIDE;
  const from = isLong ? Math.max(0, same - CONTEXT) : 0;
  const clip = (text: string | null): string | null =>
    text === null || !isLong
      ? text
      : `${from > 0 ? "…" : ""}${text.slice(from, from + LONGEST_SIDE - 2).toWellFormed()}${text.length > from + LONGEST_SIDE - 2 ? "…" : ""}`;
  return { path, line, before: clip(before), after: clip(after) };
}

/** The first run of changed lines in a unified diff. */
function firstChange(diff: string): Difference[] {
  const [, from, to, start, context = "", changed = ""] =
    /^--- (.*)\r?\n\+\+\+ (.*)\r?\n@@ -(\d+).*\r?\n((?: .*\r?\n)*)((?:[-+\\].*\r?\n?)+)/m.exec(
      diff,
    ) ?? [];
  if (from === undefined || to === undefined) return [];
  const side = (sign: string): string | null => {
    const lines = changed.split(/\r?\n/).filter((text) => text.startsWith(sign));
    return lines.length > 0 ? lines.map((text) => text.slice(1)).join("\n") : null;
  };
  const path = (to.startsWith("/dev/null") ? from : to).replace(/^[ab]\/|\t.*/g, "");
  const line = Math.max(1, Number(start)) + context.split("\n").length - 1;
  return [{ path, line, before: side("-"), after: side("+") }];
}

/** What the plan alone shows of an edit, for a runner that reports no differences. */
function plannedDifference(edit: Edit): Difference[] {
  if (edit.kind === "patch") return firstChange(edit.diff);
  const { path } = edit;
  if (edit.kind === "replace")
    return [{ path, line: edit.line ?? null, before: edit.find, after: edit.replace }];
  return [{ path, line: 1, before: null, after: edit.kind === "create" ? edit.content : null }];
}

export function locate(
  { edits }: CaseDefinition,
  { detection }: ReportedCase,
  observed: Difference[] | undefined,
): Pick<ReportedCase, "path" | "line" | "differences"> {
  const all = observed?.length ? observed : edits.flatMap(plannedDifference);
  const [first] = edits;
  const planned = first?.kind === "replace" ? first.line : undefined;
  const place = { path: all[0]?.path ?? null, line: planned ?? all[0]?.line ?? null };
  const asDeclared =
    detection !== null && detection !== "unnamed-test" && detection !== "exit-code";
  return asDeclared
    ? place
    : { ...place, differences: all.slice(0, MOST_DIFFERENCES).map(clipDifference) };
}
