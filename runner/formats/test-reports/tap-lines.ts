/** The lines of a TAP stream, with diagnostics that are safe and quick to parse as YAML. */
export const tapLines = (text: string): Iterable<string> => trimDiagnostics(joinQuotedLines(text));

const splitLines = (text: string): string[] => text.split(/\r\n?|\n/).map((line) => line.trimEnd());

const OPENS_QUOTE = /^( +(?:message|actual|expected): )"(.*)$/;
const closesQuote = (text: string): boolean => text.endsWith('"') && !text.endsWith('\\"');

/** Vitest writes raw line breaks inside quoted diagnostics. That is not YAML, so they are joined. */
function* joinQuotedLines(text: string): Generator<string> {
  let key = "";
  let held: string[] = [];
  for (const line of splitLines(text)) {
    const opening = held.length === 0 ? OPENS_QUOTE.exec(line) : null;
    if (opening && !closesQuote(opening[2] as string)) {
      key = opening[1] as string;
      held = [opening[2] as string];
    } else if (held.length === 0) {
      yield line;
    } else if (closesQuote(line)) {
      yield key + JSON.stringify([...held, line.slice(0, -1)].join("\n").replaceAll('\\"', '"'));
      held = [];
    } else if (/^ *(?:\.\.\.$|(?:not )?ok \d)/.test(line)) {
      // The quote never closed, and must not swallow results.
      yield* [`${key}"${held[0]}`, ...held.slice(1), line];
      held = [];
    } else {
      held.push(line);
    }
  }
}

const MOST_KEYS = 100;
const MOST_LINES_FOR_A_KEY = 200;

interface Block {
  indent: string;
  passed: boolean;
  keys: number;
  lines: number;
  /** How many errors came before the one that is being read. */
  earlier: number;
}

/** Vitest starts a new document for each further error of a test. Their keys get a number. */
export const FURTHER_ERROR = /^\d+-error$/;

/** YAML is slow, and quadratic in its keys. Of a passed test, only whether it is a suite matters. */
function* trimDiagnostics(lines: Iterable<string>): Generator<string> {
  let previous = "";
  let block: Block | null = null;
  for (const line of lines) {
    if (block && line.trim() !== "" && !line.startsWith(block.indent)) block = null;
    if (!block) {
      const point = /^ *(not )?ok\b/.exec(previous);
      const indent = point && /^( +)--- *$/.exec(line)?.[1];
      if (indent) block = { indent, passed: !point[1], keys: 0, lines: 0, earlier: 0 };
      previous = line;
      if (!block?.passed) yield line;
      continue;
    }
    const content = line.slice(block.indent.length);
    if (content.trimEnd() === "...") {
      if (!block.passed) yield line;
      block = null;
    } else if (block.passed) {
      // A block that never closes must not swallow results.
      if (/^ *not ok \d/.test(content)) yield line;
      if (!/^type: ['"]?suite\b/.test(content)) continue;
      yield* ["---", "type: suite", "..."].map((part) => block?.indent + part);
    } else if (content === "---") {
      block.earlier++;
    } else {
      const isKey = /^[^\s-]/.test(content);
      if (isKey) Object.assign(block, { keys: block.keys + 1, lines: 0 });
      if (block.keys > MOST_KEYS || block.lines++ >= MOST_LINES_FOR_A_KEY) continue;
      const numbered = block.earlier > 0 && /^\w+:/.test(content);
      yield numbered ? `${block.indent}${block.earlier}-${content}` : line;
    }
  }
}

/** With its plan first, a stream that was cut inside its last result still has the right count. */
export function endsInsideResult(text: string): boolean {
  const start = Math.max(text.lastIndexOf("\nok"), text.lastIndexOf("\nnot ok"));
  const [point = "", ...rest] = splitLines(text.slice(start + 1));
  const has = (pattern: RegExp): boolean => rest.some((line) => pattern.test(line));
  if (has(/^1\.\.\d/)) return false;
  if (point.endsWith("{")) return !has(/^\}/);
  return /^ +---/.test(rest[0] ?? "") && !has(/^ +\.\.\./);
}
