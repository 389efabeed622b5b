import { nameSome, plural, quote } from "../../../core/text/format.ts";
import { memberOf } from "../../../core/text/words.ts";
import {
  breakageIn,
  ERROR,
  isUnusualStatus,
  mayTellOfError,
  STATUS,
  tellsOfError,
} from "./failures.ts";
import { asOneRow, withNestedColumns } from "./nested.ts";
import { meansNoError, plainText } from "./numbers.ts";
import { cellText, isRecord, type Table } from "./rows.ts";

// A harness may note beside its list of rows that it broke, and leave placeholders in the rows.

const UNITS = "items|rows|cells|samples|cases|tests|tasks|scenarios|trials|runs";
const COUNTS_ERRORS = new RegExp(
  `^(?:n|num|total)?(?:(?:judge|grader|grading|api|parse)?(?:errors?|errored|exceptions?|timeouts|timedout|skipped|ungraded)|(?:judge|grader|grading|api|parse)fail(?:s|ed|ures?))(?:count|ids|${UNITS})?$`,
);
/** These may also count the rows that were rejected, above all beside a count of those that passed. */
const COUNTS_FAILURES = new RegExp(`^(?:n|num|total)?fail(?:s|ed|ures?)(?:count|ids|${UNITS})?$`);
const COUNTS_PASSES =
  /^(?:n|num|total)?(?:pass(?:ed|es)?|correct|accepted)(?:count|ids|items|rows|rate)?$/;
const COUNTS_ROWS = new RegExp(
  `^(?:(?:total|expected|planned)(?:count|results)?|count|(?:n|num|total|expected|planned)?(?:${UNITS})|(?:item|sample|task|scenario)(?:count|ids))$`,
);
const STOPPED =
  /^(?:is|was)?(?:interrupted|cancell?ed|aborted|partial|incomplete|truncated|stopped(?:early)?|earlystopped)$|^(?:budget|quota|time|cost)\w*(?:exceeded|exhausted)$|^has(?:more|next)(?:page)?$/;
const LEFT_OVER =
  /^(?:n|num)?(?:remaining|pending|missing|dropped|unscored)(?:count|ids|items|rows|cells|scenarios)?$/;
const NEXT_PAGE = /^next(?:page|cursor|pagetoken|token|url)?$/;
const LIMIT_MET = /budget|quota|limit|time.?out|interrupt|cancel/;
const FINISHED = /^(?:is)?(?:completed?|finished|done)$/;
const SUCCESS = /^(?:success|ok)$/;
const REMARKS = /^(?:warnings?|messages?|notes?|logs?)$/;

const countOf = (value: unknown): number =>
  Array.isArray(value) || isRecord(value) ? Object.keys(value).length : Number(plainText(value));

/** The largest number, or length of a list, that the object around a table's rows has under such a name. */
export function declaredCount({ wrapper = {} }: Table, pattern: RegExp): number {
  const members = [...(withNestedColumns(asOneRow(wrapper)).rows[0]?.cells ?? [])];
  const counts = members.map(([name, value]) => pattern.test(memberOf(name)) && countOf(value));
  return Math.max(0, ...counts.map((count) => count || 0));
}

/** The failures that a table's rows account for. */
export interface Accounted {
  /** How many rows have no score. */
  unscored: number;
  /** How many rows the run lacks, if the file is its only one. */
  absent?: number;
  /** The ids whose rows all have a score. */
  scoredIds: ReadonlySet<string>;
}

/** Takes the id of every row, and that of each row with no score. */
export function accountFor(ids: readonly string[], unscoredIds: readonly string[]): Accounted {
  const scoredIds = new Set(ids);
  for (const id of unscoredIds) scoredIds.delete(id);
  return { unscored: unscoredIds.length, scoredIds };
}

/** What the JSON object around a table's rows says against them. */
export function readWrapper(
  { name, wrapper = {}, rows: { length } }: Table,
  { unscored, absent = 0, scoredIds }: Accounted,
): { fault?: string; warning?: string } {
  const { rows } = withNestedColumns(asOneRow(wrapper));
  const members = [...(rows[0]?.cells ?? [])];
  const named = (pattern: RegExp): [string, unknown][] =>
    members.filter(([member]) => pattern.test(memberOf(member)));

  // Rows that other files will bring are absent too, so those explain only a count that fits exactly.
  const isUnexplained = ([, value]: [string, unknown]): boolean =>
    countOf(value) > unscored && countOf(value) !== unscored + absent;

  // Deeper down, a flag such as `skip` is more likely a setting.
  const said = breakageIn({
    ...wrapper,
    ...Object.fromEntries([...named(ERROR), ...named(STATUS)]),
  });
  if (said) return { fault: `it says ${quote(said)}` };
  const errors = members.filter(([, each]) => [each].flat().some(tellsOfError));
  const [unshown] = errors[unscored] ?? [];
  if (unshown && isUnexplained([unshown, errors.length]) && !REMARKS.test(memberOf(unshown)))
    return { fault: `${quote(unshown)} holds an error that no row shows` };
  for (const [list, ids] of named(COUNTS_ERRORS)) {
    const scored = (Array.isArray(ids) ? ids.map(cellText) : []).filter((id) => scoredIds.has(id));
    if (scored.length > 0)
      return {
        fault: `${quote(list)} names ${nameSome(scored)}, whose score may be a placeholder. Give each row that failed an "error"`,
      };
  }
  const [counter, value] = named(COUNTS_ERRORS).find(isUnexplained) ?? [];
  if (counter !== undefined)
    return {
      fault: `${quote(counter)} tells of ${plural(countOf(value), "failure")}, and the rows show ${unscored}. Give each row that failed an "error"`,
    };
  const [flag] = [
    ...named(STOPPED).filter(([, each]) => each === true),
    ...named(FINISHED).filter(([, each]) => each === false),
  ];
  if (flag) return { fault: `${quote(flag[0])} is ${flag[1]}` };

  const [[, status] = []] = named(STATUS).filter(([, each]) => isUnusualStatus(each));
  const [passes = 0, fails = 0] = [COUNTS_PASSES, COUNTS_FAILURES].map((one) =>
    countOf(named(one)[0]?.[1]),
  );
  const total = [
    ...named(COUNTS_ROWS).map(([, each]) => countOf(each)),
    Math.floor(passes) + fails,
  ].find((count) => count > length);
  const [[unsuccessful] = []] = named(SUCCESS).filter(([, each]) => each === false);
  const [[told] = []] = named(REMARKS).filter(([, each]) => [each].flat().some(mayTellOfError));
  const [[failures] = []] = named(COUNTS_FAILURES).filter(
    (member) => isUnexplained(member) && named(COUNTS_PASSES).length === 0,
  );
  const [[rest] = []] = [
    ...named(LEFT_OVER).filter(([, each]) => countOf(each) > unscored + absent),
    ...named(NEXT_PAGE).filter(([, each]) => !meansNoError(each)),
    ...named(/^(?:stop|exit|abort)reason$/).filter(([, each]) => LIMIT_MET.test(plainText(each))),
    ...named(/^progress$/).filter(([, each]) => /^(\d+) ?\/ ?(?!\1$)\d+$/.test(plainText(each))),
  ];
  const [[rate] = []] = named(/^(?:error|timeout)rate$/).filter(
    ([, each]) => countOf(each) > 0 && unscored + absent === 0,
  );
  const signs = [
    rest && `a sign of more rows in ${quote(rest)}`,
    status !== undefined && `the status ${quote(cellText(status))}`,
    total !== undefined && `a total of ${total}, though it holds ${plural(length, "row")}`,
    unsuccessful && `${quote(unsuccessful)} set to false`,
    (failures ?? rate) && `failures in ${quote((failures ?? rate) as string)}`,
    told && `an error in ${quote(told)}`,
  ].filter(Boolean);
  if (signs.length === 0) return {};
  return {
    warning: `${name}: beside its rows, it has ${signs.join(", and ")}. Check that no row is missing, and that no score is a placeholder.`,
  };
}
