import { missingNameIn } from "../../core/kinds/repro/new-name.ts";
import type { ReproFailure } from "../../schemas/repro.ts";
import { roleByName } from "../git/roles.ts";
import { unquoted } from "./declared-names.ts";

// In JavaScript and Python a missing name can fail an assertion, as in `typeof lib.x === "function"`.
// In the compiled languages the test does not build.

/** Words by which a check or its failure is about something being there at all. */
const ABSENCE =
  /\b(?:undefined|NaN|(?:Type|Attribute|Key|Name)Error)\b|\b(?:typeof|instanceof|isArray|isinstance|callable|toBeTypeOf|toBeInstanceOf|hasattr|getattr|hasOwn\w*|toHaveProperty|toBeDefined|exists\w*|isfile|ENOENT|[Nn]o such file|falsy|truthy|__all__|to have (?:[\w ]+ )?(?:property|keys?)|respondTo|getOwnProperty\w+|__(?:dict|slots|members|dataclass_fields)__|model_fields|_fields)\b|[[<(]Function\b|["'] in \w|\b(?:dir|vars|fields|getmembers|keys|spy(?:On)?|stub|replaceProperty|mock\.\w+|patch\.object|setattr)\(/;

const LOOKS_UP =
  /\b(?:has|get|in|contains|includes|toHave|toContain|spy|stub|patch|mock|require|import|assertIn|assertHas|property|respondTo|key)\w*\(/;

/** The new name whose absence a failure shows, given its message and the test's line that failed. */
export function absentName(
  newNames: readonly string[],
  message: string,
  line: string,
): string | undefined {
  const text = `${message}\n${line}`;
  const [shape] =
    /\b(?:inspect\.signature|signature(?=\(.*\)\.parameters)|co_varnames|is(?:coroutine|generator)function|getfullargspec|get_type_hints|__annotations__|__doc__)\b/.exec(
      line,
    ) ?? [];
  if (shape) return shape;
  if (
    /value must be a promise|provide a Promise to expect|can't be used in 'await'|a coroutine was expected|an awaitable is required/.test(
      message,
    )
  )
    return "await";
  // Java's tests get past the compiler by naming a field in a string.
  const [, field] =
    /(?:a field named|any field or property with name|find field) \W(\w+)\b(?!\W+with value)/.exec(
      message,
    ) ?? [];
  if (field) return field;
  // Wherever a function comes from, a check that it is one fails only for its absence.
  const [, callable] =
    /([\w$]+)\)*(?:,| ===?|\.\w+\() ?(?:["']function["']|Function\b)/.exec(line) ?? [];
  if (callable && /\bundefined\b/.test(message)) return callable;
  if (!missingNameIn(message) && !ABSENCE.test(text)) return undefined;
  // As a key or a keyword it is an argument, which the old code may well take and get wrong.
  const words = new Set(text.match(/[\w$]+(?![\w$]|:| ?=[^=])/g));
  // So it is in quotes in a call, unless that call looks names up.
  const calls = line.replace(/^const .*= ?require\(.*/gm, "");
  const quoted = LOOKS_UP.test(calls) ? null : calls.match(/(?<=\w\(["'])[^"'()]+(?=["'])/g);
  const code = new Set(line.replace(/(["']).*?\1/g, "").match(/[\w$]+/g));
  const values = (quoted?.join(" ").match(/[\w$]+/g) ?? []).filter((word) => !code.has(word));
  // A variable of the test's own may happen to share a new name.
  const own = line.match(/(?<=\b(?:const|let|var) )([\w$]+)(?= ?=(?![^\n]*\b\1\b))/g) ?? [];
  for (const word of [...values, ...own]) words.delete(word);
  return newNames.find((name) => {
    if (name.startsWith("[")) return unquoted(line).includes(name);
    return name.includes(".") ? text.includes(name) : words.has(name);
  });
}

/** The name that a test's own call lacks, where a helper or a decorator came between. */
export function passedOnName(
  { type, message, frames }: ReproFailure,
  line: string,
  whole = line,
): string | undefined {
  // A test that expects some TypeError fails by its assertion, and at another line than the call's.
  const isAssertion = !type || /^(?:AssertionError|Failed)$/.test(type);
  const [, keyword] = /keyword argument \W+(\w+)/.exec(message) ?? [];
  if (keyword && new RegExp(`\\b${keyword} ?=[^=]`).test(isAssertion ? `${line}\n${whole}` : line))
    return keyword;
  const said = type === "AssertionError" ? undefined : missingNameIn(message);
  if (!said) return undefined;
  const thrower = frames.at(-1)?.path;
  return thrower && roleByName(thrower) !== "source" ? said : undefined;
}

/** How each language says that an object lacks one of these methods. */
const PROTOCOLS: [words: RegExp, methods: RegExp][] = [
  [/has no len\(\)/, /^__len__$/],
  [/is not (?:async )?iterable/, /^__(?:a?iter|contains)__$|^Symbol\.(?:asyncI|i)terator$/],
  [/is not subscriptable|does not support item/, /^__(?:class_get|get|set|del)item__$/],
  [/is not callable/, /^__call__$/],
  [/context manager protocol/, /^__a?enter__$/],
  [/unsupported operand/, /^__[ri]?(?:add|sub|mul|matmul|truediv|floordiv|mod|pow|and|or|xor)__$/],
  [/not supported between/, /^__[lg][te]__$/],
  [/unhashable type/, /^__hash__$/],
];

/** The new method, such as `__len__`, that the language calls for a test which never spells it. */
export function protocolName(
  newNames: readonly string[],
  { message, frames }: ReproFailure,
): string | undefined {
  const thrower = frames.at(-1)?.path;
  if (thrower && roleByName(thrower) === "source") return undefined;
  if (/\b(?:NoneType|undefined|null)\b/.test(message)) return undefined;
  const [, methods] = PROTOCOLS.find(([words]) => words.test(message)) ?? [];
  return newNames.find((name) => methods?.test(name));
}

/** Ways for a test to carry on when a call fails. */
const SWALLOWS =
  /\bcatch ?[({]|\btry:|\b(?:suppress|Thread|Process|(?:pool|executor)\.submit|allSettled|spawn\w*|exec[A-Z]\w*)\(|\bsubprocess\.|\?\.\(/;

/** The new name that a test calls where a failure is swallowed, so that no message can show it. */
export const swallowedName = (newNames: readonly string[], code: string): string | undefined => {
  const called = new Set(code.match(/[\w$]+(?=(?:\?\.)?\()/g));
  return SWALLOWS.test(code) ? newNames.find((name) => called.has(name)) : undefined;
};

const LINES_BACK = 10;

const openBrackets = (text: string): number =>
  (text.match(/[([]/g)?.length ?? 0) - (text.match(/[)\]]/g)?.length ?? 0);

/** A line with those that its open brackets run on to. */
function statementAt(lines: readonly string[], index: number): string {
  let text = lines[index] ?? "";
  for (const line of lines.slice(index + 1, index + 1 + LINES_BACK)) {
    if (openBrackets(text) <= 0) break;
    text += `\n${line}`;
  }
  return text;
}

/** A file's lines up to and with a statement, which counts as one. */
export const upToStatement = (lines: readonly string[], number: number): string[] => [
  ...lines.slice(0, number - 1),
  statementAt(lines, number - 1),
];

/** A test's statement, with those just before it that give its variables their values, and the names behind its aliases. */
export function lineWithSources(lines: readonly string[], number: number): string {
  let text = statementAt(lines, number - 1);
  for (let index = number - 2; index >= Math.max(0, number - 1 - LINES_BACK); index--) {
    const line = lines[index] ?? "";
    const [, variable] =
      /^\s*(?:for \(?)?(?:(?:const|let|var) )?([\w$]+) ?(?:=[^=]|\b(?:of|in) )/.exec(line) ?? [];
    // A chained check, such as `).toBe(1)`, is reported at its own line.
    const isStart = /^\s*[).]/.test(lines[number - 1] ?? "") && !/\bexpect\(/.test(text);
    if (isStart) text += `\n${line}`;
    else if (variable && text.match(/[\w$]+/g)?.includes(variable))
      text += `\n${statementAt(lines, index)}`;
  }
  const words = new Set(text.match(/[\w$]+/g));
  const renamed = lines
    .filter((line) => /^\s*(?:(?:const|let|var) \{|import |from )/.test(line))
    .flatMap((line) => [...line.matchAll(/([\w$]+)(?: as |: ?)([\w$]+)/g)]);
  return [
    text,
    ...renamed.filter(([, , alias]) => words.has(alias as string)).map(([, name]) => name),
  ].join("\n");
}
