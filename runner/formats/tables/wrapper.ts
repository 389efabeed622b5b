import { plural, quote } from "../../../core/text/format.ts";
import {
  breakageIn,
  ERROR,
  isUnusualStatus,
  mayTellOfError,
  memberOf,
  STATUS,
  tellsOfError,
} from "./failures.ts";
import { asOneRow, withNestedColumns } from "./nested.ts";
import { meansNoError, plainText } from "./numbers.ts";
import { cellText, isRecord, type Table } from "./rows.ts";

// A harness may note beside its list of rows that it broke, and leave placeholders in the rows.

const COUNTS_ERRORS =
  /^(?:n|num|total)?(?:(?:judge|grader|grading|api|parse)?(?:errors?|errored|exceptions?|timeouts|timedout|skipped|ungraded)|(?:judge|grader|grading|api|parse)fail(?:s|ed|ures?))(?:count|ids|items|rows|cells|scenarios|tasks|samples)?$/;
/** These may also count the rows that were rejected, above all beside a count of those that passed. */
const COUNTS_FAILURES =
  /^(?:n|num|total)?fail(?:s|ed|ures?)(?:count|ids|items|rows|cells|scenarios|tasks|samples)?$/;
const COUNTS_PASSES =
  /^(?:n|num|total)?(?:pass(?:ed|es)?|correct|accepted)(?:count|ids|items|rows|rate)?$/;
const COUNTS_ROWS =
  /^(?:(?:total|expected|planned)(?:count|results)?|count|(?:n|num|total|expected|planned)?(?:items|rows|cells|samples|cases|tests|tasks|scenarios))$/;
const STOPPED =
  /^(?:is|was)?(?:interrupted|cancell?ed|aborted|partial|incomplete|truncated)$|^has(?:more|next)(?:page)?$/;
const LEFT_OVER =
  /^(?:n|num)?(?:remaining|pending|missing)(?:count|ids|items|rows|cells|scenarios)?$/;
const NEXT_PAGE = /^next(?:page|cursor|pagetoken|token|url)?$/;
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

/**
 * What the JSON object around a table's rows says against them. `unscored` is how many failures the
 * rows themselves account for.
 */
export function readWrapper(
  { name, wrapper = {}, rows: { length } }: Table,
  unscored: number,
): { fault?: string; warning?: string } {
  const { rows } = withNestedColumns(asOneRow(wrapper));
  const members = [...(rows[0]?.cells ?? [])];
  const named = (pattern: RegExp): [string, unknown][] =>
    members.filter(([member]) => pattern.test(memberOf(member)));

  // Deeper down, a flag such as `skip` is more likely a setting.
  const said = breakageIn({
    ...wrapper,
    ...Object.fromEntries([...named(ERROR), ...named(STATUS)]),
  });
  if (said) return { fault: `it says ${quote(said)}` };
  const errors = members.filter(([, each]) => [each].flat().some(tellsOfError));
  if (errors[unscored] && !REMARKS.test(memberOf(errors[unscored][0])))
    return { fault: `${quote(errors[unscored][0])} holds an error that no row shows` };
  const [counter, value] = named(COUNTS_ERRORS).find(([, each]) => countOf(each) > unscored) ?? [];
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
    ([, each]) => countOf(each) > unscored && named(COUNTS_PASSES).length === 0,
  );
  const [[rest] = []] = [
    ...named(LEFT_OVER).filter(([, each]) => countOf(each) > unscored),
    ...named(NEXT_PAGE).filter(([, each]) => !meansNoError(each)),
  ];
  const signs = [
    rest && `a sign of more rows in ${quote(rest)}`,
    status !== undefined && `the status ${quote(cellText(status))}`,
    total !== undefined && `a total of ${total}, though it holds ${plural(length, "row")}`,
    unsuccessful && `${quote(unsuccessful)} set to false`,
    failures && `failures in ${quote(failures)}`,
    told && `an error in ${quote(told)}`,
  ].filter(Boolean);
  if (signs.length === 0) return {};
  return {
    warning: `${name}: beside its rows, it has ${signs.join(", and ")}. Check that no row is missing, and that no score is a placeholder.`,
  };
}
