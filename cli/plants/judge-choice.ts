import { ValidationError } from "../../core/errors.ts";
import { nameSome, quote } from "../../core/text/format.ts";
import type { JudgeRow } from "../../runner/formats/judges/judge-log.ts";
import type { Scale } from "../../schemas/plants.ts";
import type { Options, Values } from "../parsing/command.ts";

/** Which verdicts to take from a file that holds several for each item. */
export interface JudgeChoices {
  /** promptfoo: an assertion's metric or type, or `all` for the test's overall result. */
  assertion?: string | undefined;
  /** Inspect: a scorer's name, or `scorer.key` when its value is an object. */
  scorer?: string | undefined;
  /** An Inspect epoch, or a promptfoo repeat, from 1. */
  epoch?: number | undefined;
  provider?: string | undefined;
  prompt?: string | undefined;
  /** The variable or metadata field that holds the item's id. */
  idVar?: string | undefined;
  /** Where a plain accept or reject is placed. By default they are 1 and 0. */
  scale?: Scale | undefined;
}

export const JUDGE_OPTIONS = {
  assertion: {
    type: "string",
    value: "NAME",
    help: "promptfoo: the judge's assertion, by metric or type, or `all`",
  },
  provider: {
    type: "string",
    value: "NAME",
    help: "promptfoo: the provider, if there are several",
  },
  prompt: { type: "string", value: "LABEL", help: "promptfoo: the prompt, if there are several" },
  scorer: { type: "string", value: "NAME", help: "Inspect: the scorer that is the judge" },
  epoch: { type: "integer", value: "N", min: 1, help: "the Inspect epoch or promptfoo repeat" },
  "id-var": {
    type: "string",
    value: "NAME",
    help: "promptfoo, Inspect: the variable or metadata field with the item's id",
  },
} as const satisfies Options;

export function judgeChoices(options: Values<typeof JUDGE_OPTIONS>): JudgeChoices {
  const { assertion, provider, prompt, scorer, epoch } = options;
  return { assertion, provider, prompt, scorer, epoch, idVar: options["id-var"] };
}

export const listChoices = (choices: Iterable<string>): string =>
  nameSome([...new Set(choices)], 20) || "none";

/** Picks the only choice, or the wanted one. Anything else is an error that lists them. */
export function chooseOne(
  name: string,
  flag: string,
  offered: readonly string[],
  wanted: string | undefined,
): string | undefined {
  const choices = new Set(offered);
  if (wanted === undefined && choices.size <= 1) return offered[0];
  if (wanted !== undefined && choices.has(wanted)) return wanted;
  const fault =
    wanted === undefined ? `has more than one ${flag}` : `has no ${flag} ${quote(wanted)}`;
  throw new ValidationError(
    choices.size === 0
      ? `${name} ${fault}. Leave out --${flag}.`
      : `${name} ${fault}. Choose with --${flag}: ${listChoices(choices)}.`,
  );
}

/** Gives each row's item id: the tool's own, or else the value of a variable. */
export function itemIdsOf(rows: readonly JudgeRow[], name: string, idVar?: string): string[] {
  if (idVar === undefined && rows.every(({ id }) => id !== null)) {
    return rows.map(({ id }) => id as string);
  }
  const offered = [...new Set(rows.flatMap(({ fields }) => Object.keys(fields)))];
  const usual = offered.filter((field) => /^(?:item[-_ ]?)?id$/i.test(field));
  const field = idVar ?? (usual.length === 1 ? usual[0] : undefined);
  if (field === undefined || !offered.includes(field)) {
    const fault =
      field === undefined
        ? "does not show which variable holds the item's id"
        : `has no variable ${quote(field)}`;
    const remedy =
      offered.length > 0
        ? `Choose with --id-var: ${listChoices(offered)}`
        : "Give each test a variable called id";
    throw new ValidationError(`${name} ${fault}. ${remedy}.`);
  }
  return rows.map(({ fields }, index) => {
    const id = fields[field];
    if ((typeof id === "string" && id !== "") || typeof id === "number") return String(id);
    throw new ValidationError(`${name}: result ${index + 1} has no id in ${quote(field)}.`);
  });
}
