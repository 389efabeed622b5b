import { parseArgs } from "node:util";
import { quote } from "../../core/text/format.ts";
import { type Command, type Invocation, type Option, type Options, UsageError } from "./command.ts";

/** The known name that a mistyped one most likely meant, as a sentence; else nothing. */
export function didYouMean(typed: string, known: Iterable<string>, prefix = ""): string {
  const pairs = (word: string): string[] =>
    Array.from(`^${word}`, (_, at) => `^${word}$`.slice(at, at + 2));
  const likeness = (name: string): number =>
    (2 * pairs(name).filter((pair) => pairs(typed).includes(pair)).length) /
    (name.length + typed.length + 2);
  const [best] = [...known].sort((a, b) => likeness(b) - likeness(a));
  return best !== undefined && likeness(best) >= 0.45 ? ` Did you mean ${prefix}${best}?` : "";
}

function convert(name: string, option: Option, text: string): string | number {
  const { type, choices, min = Number.NEGATIVE_INFINITY, max = Number.POSITIVE_INFINITY } = option;
  if (choices && !choices.includes(text))
    throw new UsageError(`--${name} must be one of ${choices.join(", ")}, not ${quote(text)}.`);
  if (type !== "number" && type !== "integer") return text;
  const isShare = max === 1 && text.endsWith("%");
  const digits = isShare ? text.slice(0, -1) : text;
  const value = digits.trim() === "" ? Number.NaN : Number(isShare ? `${digits}e-2` : digits);
  const fits = type === "integer" ? Number.isSafeInteger(value) : Number.isFinite(value);
  if (fits && value >= min && value <= max) return value;
  const range = Number.isFinite(max)
    ? ` from ${min} to ${max}${max === 1 ? ", such as 0.9 or 90%" : ""}`
    : Number.isFinite(min)
      ? ` of at least ${min}`
      : "";
  throw new UsageError(
    `--${name} must be ${type === "integer" ? "a whole number" : "a number"}${range}, not ${quote(text)}.`,
  );
}

function readOptions(
  options: Options,
  given: Map<string, (string | undefined)[]>,
): Record<string, unknown> {
  const values = Object.entries(options).map(([name, option]) => {
    const texts = given.get(name) ?? [];
    if (option.type === "boolean") {
      if (texts.some((text) => text !== undefined))
        throw new UsageError(`--${name} takes no value.`);
      return [name, texts.length > 0];
    }
    if (option.required && texts.length === 0)
      throw new UsageError(`--${name} ${option.value ?? "VALUE"} is required.`);
    if (option.type !== "strings" && texts.length > 1)
      throw new UsageError(`--${name} is given twice.`);
    const converted = texts.map((text) => {
      if (text === undefined) throw new UsageError(`--${name} needs a value.`);
      return convert(name, option, text);
    });
    return [name, option.type === "strings" ? converted : converted[0]];
  });
  return Object.fromEntries(values);
}

export function parseArguments(
  command: Command,
  argv: string[],
): Pick<Invocation<Options, string[]>, "options" | "args" | "command"> {
  const options: Options = { ...command.options, json: { type: "boolean", help: "" } };
  const types = Object.entries(options).map(([name, { type }]) => [
    name,
    { type: type === "boolean" ? type : "string" },
  ]);
  const end = argv.includes("--") ? argv.indexOf("--") : argv.length;
  // Not strict, so that the errors can be ours and a value may begin with a minus sign.
  const { tokens } = parseArgs({
    args: argv.slice(0, end),
    options: Object.fromEntries(types),
    strict: false,
    tokens: true,
  });

  const given = new Map<string, (string | undefined)[]>();
  const args: string[] = [];
  for (const token of tokens) {
    if (token.kind === "positional") args.push(token.value);
    if (token.kind !== "option") continue;
    if (!Object.hasOwn(options, token.name)) {
      throw new UsageError(
        `There is no option ${token.rawName}.${didYouMean(token.name, Object.keys(options), "--")}`,
      );
    }
    const forgotten = !token.inlineValue && token.value?.startsWith("--");
    given.set(token.name, [...(given.get(token.name) ?? []), forgotten ? undefined : token.value]);
  }

  const values = readOptions(options, given);
  const rest = argv.slice(end + 1);
  const names = command.args ?? [];
  const absent = names.slice(args.length).find((name) => !name.startsWith("["));
  if (absent) throw new UsageError(`${absent} is missing.`);
  if (args.length > names.length && !names.at(-1)?.includes("...")) {
    const hint = command.takesCommand ? " Put -- before the command to run." : "";
    throw new UsageError(`${quote(args[names.length] as string)} was not expected.${hint}`);
  }
  if (command.takesCommand === true && rest.length === 0)
    throw new UsageError("The command to run is missing. Put it after --.");
  if (!command.takesCommand && rest.length > 0)
    throw new UsageError("Nothing is expected after --.");
  return { options: values as never, args, command: rest };
}
