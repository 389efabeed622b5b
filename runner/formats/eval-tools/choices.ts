import { option, ValidationError } from "../../../core/errors.ts";
import { nameSome, quote } from "../../../core/text/format.ts";
import type { ExpectedVerdict, Scale } from "../../../schemas/plants.ts";
import type { JudgeRow } from "./judge-log.ts";

/** Which verdicts to take from a file that holds several for each item. */
export interface JudgeChoices {
  /** promptfoo: an assertion's metric or type, or `all` for the test's overall result. */
  assertion?: string | undefined;
  /** An Inspect scorer (`scorer.key` when its value is an object), or a DeepEval metric. */
  scorer?: string | undefined;
  /** An Inspect epoch, or a promptfoo repeat, from 1. */
  epoch?: number | undefined;
  /** Reads every epoch or repeat, where no `epoch` is chosen. */
  repeats?: boolean | undefined;
  provider?: string | undefined;
  prompt?: string | undefined;
  /** The variable or metadata field that holds the item's id. */
  idVar?: string | undefined;
  /** The verdict that a judge's `yes` or `true` gives. */
  yesMeans?: ExpectedVerdict | undefined;
  /** The run's threshold, if one was given. */
  threshold?: number | undefined;
  /** Where a plain accept or reject is placed. By default they are 1 and 0. */
  scale?: Scale | undefined;
  /** Reads each score as the winner of these two columns: 0 for the first, 1 for the second. */
  pairColumns?: readonly [string, string] | undefined;
}

export const ID_FIELD = /^(?:item[-_ ]?)?id$/i;

const listChoices = (choices: Iterable<string>): string =>
  nameSome([...new Set(choices)], 20) || "none";

/** Picks the only choice, or the wanted one. Anything else is an error that lists them. */
export function chooseOne(
  name: string,
  facet: string,
  offered: readonly string[],
  wanted: string | undefined,
): string | undefined {
  const choices = new Set(offered);
  if (wanted === undefined && choices.size <= 1) return offered[0];
  if (wanted !== undefined && choices.has(wanted)) return wanted;
  const fault =
    wanted === undefined ? `has more than one ${facet}` : `has no ${facet} ${quote(wanted)}`;
  throw new ValidationError(
    choices.size === 0
      ? `${name} ${fault}. Leave out ${option(facet)}.`
      : `${name} ${fault}. Choose with ${option(facet)}: ${listChoices(choices)}.`,
  );
}

/** All of the epochs in order if repeats are wanted, and otherwise the one that is chosen. */
export function chooseEpochs(
  name: string,
  offered: readonly string[],
  { epoch, repeats }: JudgeChoices,
): (string | undefined)[] {
  return repeats && epoch === undefined
    ? [...new Set(offered)].sort((a, b) => Number(a) - Number(b))
    : [chooseOne(name, "epoch", offered, epoch?.toString())];
}

/** Gives each row's item id: the tool's own, or else the value of a variable. */
export function itemIdsOf(rows: readonly JudgeRow[], name: string, idVar?: string): string[] {
  if (idVar === undefined && rows.every(({ id }) => id !== null)) {
    return rows.map(({ id }) => id as string);
  }
  const offered = [...new Set(rows.flatMap(({ fields }) => Object.keys(fields)))];
  const usual = offered.filter((field) => ID_FIELD.test(field));
  const field = idVar ?? (usual.length === 1 ? usual[0] : undefined);
  if (field === undefined || !offered.includes(field)) {
    const fault =
      field === undefined
        ? "does not show which variable holds the item's id"
        : `has no variable ${quote(field)}`;
    const remedy =
      offered.length > 0
        ? `Choose with ${option("idVar")}: ${listChoices(offered)}`
        : "Give each test a variable or metadata field called id";
    throw new ValidationError(`${name} ${fault}. ${remedy}.`);
  }
  return rows.map(({ fields }, index) => {
    const id = fields[field];
    if ((typeof id === "string" && id !== "") || typeof id === "number") return String(id);
    throw new ValidationError(`${name}: result ${index + 1} has no id in ${quote(field)}.`);
  });
}
