import { withoutColour } from "../formats/test-reports/assemble.ts";
import type { TestFailure } from "../formats/test-reports/test-report.ts";

const IMPORT_TYPE = /(?:^|\.)(?:Import|ModuleNotFound|NoClassDefFound)Error$/;
/** Node, Vite and Jest, on a module that they cannot find or parse. */
const LOADER_MESSAGE =
  /^(?:\w+(?: \[\w+\])?: )?(?:Cannot find (?:module|package) |Failed to (?:load url|resolve import|parse source) |Transform failed |Parse fail|Jest encountered an unexpected token)/;
/** ts-jest and ts-node check types as they load a module. */
const TYPE_ERROR = /\.[cm]?tsx?\W[\d,:)]+(?: -|:) error TS\d+: /;
const PYTHON_SYNTAX = /^(?:E +)?(?:Syntax|Indentation|Tab)Error: /m;
/** Unlike a frame, the place of a syntax error names no function. */
const PYTHON_SOURCE = /^(?:E)? *File "[^"\n]+\.py", line \d+$/m;
const JAVASCRIPT_FRAME = /:\d+:\d+\)?$|\(<anonymous>\)$/;

/** `JSON.parse` throws a SyntaxError too, so it matters who threw it. */
function thrownByLoader(trace: string): boolean {
  const thrower = trace.split("\n").find((line) => JAVASCRIPT_FRAME.test(line.trimEnd()));
  return thrower?.includes("node:internal/modules/") ?? false;
}

/**
 * Whether a test broke on a module that it imported as it ran. Reports show this as an ordinary
 * failure, though it says no more of behaviour than a test file that does not load.
 */
export function failedToLoad({ kind, type, message, trace }: TestFailure): boolean {
  const hasTypeError = TYPE_ERROR.test(withoutColour(`${message}\n${trace}`));
  // A test may assert that its module loads.
  if (kind === "assertion") return hasTypeError && /\bTSError\b/.test(`${message}\n${trace}`);
  if (IMPORT_TYPE.test(type ?? "") || LOADER_MESSAGE.test(message)) return true;
  if (hasTypeError) return true;
  if (type === "SyntaxError" && thrownByLoader(trace)) return true;
  return PYTHON_SYNTAX.test(trace) && PYTHON_SOURCE.test(trace);
}
