import { CatchproofError } from "../../core/errors.ts";

export const EXIT = {
  ok: 0,
  failed: 1,
  inconclusive: 2,
  couldNotRun: 3,
  interrupted: 130,
} as const;

/** The command line is wrong. The message is followed by a pointer to `--help`. */
export class UsageError extends CatchproofError<"usage"> {
  override readonly name = "UsageError";

  constructor(message: string) {
    super("usage", message);
  }
}

export interface Option {
  /** `strings` may be repeated. */
  type: "string" | "strings" | "number" | "integer" | "boolean";
  /** The placeholder in help, such as FILE. */
  value?: string;
  help: string;
  required?: boolean;
  min?: number;
  max?: number;
  choices?: readonly string[];
  /** What the library calls it, if that is not the flag in camel case. */
  libraryName?: string;
}

export type Options = Record<string, Option>;

type Given<O extends Option> = O extends { choices: readonly (infer Choice)[] }
  ? Choice
  : O["type"] extends "number" | "integer"
    ? number
    : string;

type ValueOf<O extends Option> = O["type"] extends "boolean"
  ? boolean
  : O["type"] extends "strings"
    ? Given<O>[]
    : O extends { required: true }
      ? Given<O>
      : Given<O> | undefined;

export type Values<O extends Options> = { [Name in keyof O]: ValueOf<O[Name]> };

/** Messages for people, on standard error, so that standard output stays one document. */
export interface Ui {
  note(text: string): void;
  warn(text: string): void;
  /** Rewrites one line on a terminal, and prints now and then elsewhere. */
  progress(text: string): void;
}

type Args<Names extends readonly string[]> = {
  [Index in keyof Names]: Names[Index] extends `[${string}]` ? string | undefined : string;
};

export interface Invocation<O extends Options, Names extends readonly string[] = []> {
  options: Values<O>;
  args: Args<Names>;
  /** What follows `--`. */
  command: string[];
  ui: Ui;
  /** Aborted by Ctrl-C or SIGTERM, if the command sets `handlesInterrupt`. */
  signal: AbortSignal;
}

export interface Output {
  /** Printed under `--json`. */
  json: unknown;
  /** Printed otherwise. Control characters in it are made visible. */
  text: string;
  exitCode?: number;
  /** Appended to GitHub's job summary, where there is one. */
  markdown?: string;
  /** For servers: the process stays after printing, until this settles. */
  until?: Promise<void>;
}

export interface Command<O extends Options = Options, Names extends readonly string[] = string[]> {
  /** What follows the command's name in the usage line. */
  usage: string;
  description: string;
  /** Positional arguments; `[NAME]` is optional. */
  args?: Names;
  /** Whether it takes `-- COMMAND`. */
  takesCommand?: boolean | "optional";
  /** The command watches `signal` and cleans up; otherwise an interrupt exits at once. */
  handlesInterrupt?: boolean;
  options: O;
  examples?: readonly string[];
  run(invocation: Invocation<O, Names>): Promise<Output>;
}

/** A module in `commands/` exports one of these as its default, or a record of subcommands. */
export function defineCommand<const O extends Options, const Names extends readonly string[] = []>(
  command: Command<O, Names>,
): Command<O, Names> {
  return command;
}
