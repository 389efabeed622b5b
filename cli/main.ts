import { appendFileSync } from "node:fs";
import { messageOf } from "../core/errors.ts";
import { quote } from "../core/text/format.ts";
import { FILE_WARNING } from "../runner/files/warn.ts";
import { explain } from "./output/explain.ts";
import { uiWithFlags, withFlags } from "./output/flags.ts";
import { createUi, forTerminal } from "./output/ui.ts";
import { didYouMean, parseArguments } from "./parsing/arguments.ts";
import {
  type Command,
  EXIT,
  type Options,
  type Output,
  type Ui,
  UsageError,
} from "./parsing/command.ts";
import { COMMANDS } from "./parsing/commands.ts";
import { commandHelp, groupHelp, usageLine } from "./parsing/help.ts";

type Module = Command | Record<string, Command>;

const isCommand = (module: Module): module is Command => typeof module.run === "function";

async function load(name: string): Promise<Module> {
  if (!COMMANDS.has(name))
    throw new UsageError(`There is no command ${quote(name)}.${didYouMean(name, COMMANDS.keys())}`);
  return (await import(`./commands/${name}.ts`)).default;
}

/** A command line of the wrong shape is answered with the right one. */
function readArguments(
  names: readonly string[],
  command: Command,
  argv: string[],
): ReturnType<typeof parseArguments> {
  try {
    return parseArguments(command, argv);
  } catch (error) {
    throw new UsageError(`${messageOf(error)}\n${usageLine(names.join(" "), command)}`);
  }
}

/** A command that cleans up gets one chance to; a second interrupt does not wait. */
function interruption(cleansUp: boolean): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.on(name, () => {
      if (!cleansUp || controller.signal.aborted) process.exit(EXIT.interrupted);
      controller.abort();
    });
  }
  return controller.signal;
}

export function addToJobSummary(markdown: string | undefined, ui: Ui): void {
  const path = process.env.GITHUB_STEP_SUMMARY;
  try {
    if (markdown && path) appendFileSync(path, `${markdown}\n`);
  } catch (error) {
    ui.warn(`The job summary could not be written: ${messageOf(error)}`);
  }
}

/** The library's warnings about files come as process warnings, and are shown once each. */
function showFileWarnings(ui: Ui): void {
  const others = process.listeners("warning");
  const shown = new Set<string>();
  process.removeAllListeners("warning").on("warning", (warning) => {
    if (warning.name !== FILE_WARNING) for (const listener of others) listener(warning);
    else if (shown.size < shown.add(warning.message).size) ui.warn(warning.message);
  });
}

/** `observe` is given what the command printed, or its error. */
export async function main(argv: string[], observe?: (output: Output) => void): Promise<number> {
  const own = argv.includes("--") ? argv.slice(0, argv.indexOf("--")) : argv;
  const json = own.includes("--json");
  const ui = createUi();
  const print = (output: Pick<Output, "json" | "text">): void => {
    ui.clear();
    console.log(json ? JSON.stringify(output.json, null, 2) : forTerminal(output.text));
  };
  const names: string[] = [];
  const rest = [...argv];
  const nextWord = (): string | undefined => {
    const at = rest.findIndex((word) => word !== "--json");
    return at < 0 || rest[at]?.startsWith("-") ? undefined : rest.splice(at, 1)[0];
  };
  let options: Options = {};
  let signal: AbortSignal | undefined;
  try {
    const name = nextWord() ?? rest[0] ?? "";
    let module = await load(name);
    names.push(name);
    const wantsHelp = own.includes("--help") || own.includes("-h");
    if (!isCommand(module)) {
      const sub = nextWord();
      if (sub === undefined && wantsHelp) {
        console.log(groupHelp(name, module));
        return EXIT.ok;
      }
      if (sub === undefined || !Object.hasOwn(module, sub)) {
        throw new UsageError(
          `Say which: ${Object.keys(module)
            .map((each) => `${name} ${each}`)
            .join(", ")}.`,
        );
      }
      names.push(sub);
      module = module[sub] as Command;
    }
    if (wantsHelp) {
      console.log(commandHelp(names.join(" "), module));
      return EXIT.ok;
    }
    options = module.options;
    signal = interruption(module.handlesInterrupt === true);
    showFileWarnings(uiWithFlags(ui, options));
    const output = await module.run({
      ...readArguments(names, module, rest),
      ui: uiWithFlags(ui, options),
      signal,
    });
    print({ ...output, text: withFlags(output.text, options) });
    addToJobSummary(output.markdown, ui);
    observe?.(output);
    if (!output.until) return signal.aborted ? EXIT.interrupted : (output.exitCode ?? EXIT.ok);
    await output.until;
    return EXIT.ok;
  } catch (thrown) {
    const error = signal?.aborted
      ? { code: "interrupted", message: "Interrupted." }
      : await explain(thrown, names);
    error.message = withFlags(error.message, options);
    ui.note(`Error: ${error.message}`);
    observe?.({ json: { error }, text: "" });
    if (json) console.log(JSON.stringify({ error }, null, 2));
    return signal?.aborted ? EXIT.interrupted : EXIT.couldNotRun;
  }
}
