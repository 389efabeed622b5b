/** A place as a trace spells it. For the JVM, `path` is only the end of one: `com/shop/Cart.java`. */
export interface TraceFrame {
  path: string;
  line: number;
  column?: number;
  partial?: boolean;
}

export interface Trace {
  /** The error's type, if the trace itself names it. */
  type: string | null;
  /** Outermost first, whichever way the language prints them. */
  frames: TraceFrame[];
}

/** Longer lines are data, such as a minified source, and not worth a pattern's time. */
const LONGEST_LINE = 1000;

const PYTHON_FRAME = /^File "(.+)", line (\d+)(?:, in .*)?$/;
const PYTEST_FRAME = /^([^\s>][^:]*\.py|[A-Za-z]:[^:]+\.py):(\d+):(?: in .*| ([\w.]+))?$/;
const PYTHON_CHAIN = /^(?:The above exception was the direct cause|During handling of the above)/;
const JVM_FRAME = /^at (?:\S*\/)?((?:[^\s./(]+\.)*)[^\s./(]+\.[^.(]+\(([^:()]+\.\w+):(\d+)\)/;
const JS_PLACE = /^(.+):(\d+):(\d+)$/;
const CAUSE = /^(?:Caused by:|Suppressed:|\[cause\]:)/;
const ERROR_HEADING = /^([A-Za-z_$][\w$.]*)(?: \[\w+\])?(?::|$)/;

const headingType = (line = ""): string | null => {
  const type = ERROR_HEADING.exec(line)?.[1];
  return type && /(?:^|\.)_?[A-Z][\w$]*$/.test(type) ? type : null;
};

/** Of chained exceptions, Python prints the one that ended the test last. */
function parsePython(all: string[]): Trace | null {
  const lines = all.slice(all.findLastIndex((line) => PYTHON_CHAIN.test(line)) + 1);
  const frames: TraceFrame[] = [];
  let type: string | null = null;
  for (const line of lines) {
    // pytest starts a frame in the first column, and indents the source that it quotes.
    const frame = PYTHON_FRAME.exec(line.trim()) ?? PYTEST_FRAME.exec(line);
    if (frame) {
      frames.push({ path: frame[1] as string, line: Number(frame[2]) });
      type = frame[3] ?? null;
    } else if (frames.length > 0 && type === null) {
      const raised = line.replace(/^E +/, "");
      type = /^assert\b/.test(raised) ? "AssertionError" : headingType(raised);
    }
  }
  return frames.length > 0 ? { type, frames } : null;
}

function jvmFrame(line: string): TraceFrame | null {
  const [, packageName, file, number] = JVM_FRAME.exec(line) ?? [];
  if (file === undefined) return null;
  return {
    path: `${packageName?.replaceAll(".", "/")}${file}`,
    line: Number(number),
    partial: true,
  };
}

/** V8 writes `at name (place)` or `at place`, TAP drops the `at`, and vitest writes `❯ name place`. */
function javaScriptFrame(line: string): TraceFrame | null {
  const text = line.replace(/^(?:at |❯ )(?:async )?/, "").replace(/ \{$/, "");
  const opening = text.endsWith(")") ? text.indexOf(" (") : -1;
  const place = opening < 0 ? text : text.slice(opening + 2, -1);
  const [, path, number, column] = JS_PLACE.exec(place) ?? [];
  return path === undefined ? null : { path, line: Number(number), column: Number(column) };
}

/** Both print the innermost frame first, and any causes after the error that ended the test. */
function parseStack(lines: string[]): Trace {
  const trimmed = lines.map((line) => line.trim());
  // node:test wraps what was thrown in an error of its own.
  const wrapped = trimmed[0]?.includes("[ERR_TEST_FAILURE]")
    ? trimmed.findIndex((line) => line.startsWith("cause: "))
    : -1;
  const own = trimmed.slice(Math.max(wrapped, 0));
  const frames: TraceFrame[] = [];
  for (const line of own) {
    if (CAUSE.test(line)) break;
    const frame = jvmFrame(line) ?? javaScriptFrame(line);
    if (frame) frames.push(frame);
  }
  const heading = own[0]?.replace(/^(?:cause: |Exception in thread ".*?" )/, "");
  return { type: frames.length > 0 ? headingType(heading) : null, frames: frames.reverse() };
}

/** Reads a JavaScript, Python or JVM trace. Anything else has no type and no frames. */
export function parseTrace(text: string): Trace {
  const lines = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.slice(0, LONGEST_LINE).trimEnd());
  return parsePython(lines) ?? parseStack(lines);
}
