import { readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { diffLines } from "diff";
import { exitedWith } from "../../core/kinds/process-outcome.ts";
import { quote } from "../../core/text/format.ts";
import { runProcess } from "../process/run.ts";
import type { Workspace } from "../process/workspace.ts";
import { ONLY_REACHED } from "../syntax/empty-values.ts";
import { isFree } from "../syntax/free-names.ts";
import { languageOf, parseSource } from "../syntax/parse.ts";
import { brokenImportIn } from "./broken-imports.ts";
import { editedCode } from "./source-text.ts";
import type { StageRun } from "./stages.ts";

// A compiler would refuse an edit that uses a name which does not exist. JavaScript and Python run
// it, and then any test that reaches the line fails, whatever it asserts.

const UNDEFINED =
  /\b(?:Reference|Name|UnboundLocal)Error\W+(?:(?:name|Cannot access|(?:cannot access )?local variable) \W{1,2})?([\w$]+)\W{0,2} (?:is not defined|before initialization|where it is not|referenced before)/g;
const NO_MEMBER = /(?<!'NoneType' object )has no attribute '(\w+)'|\.([\w$]+) is not a function/g;
/** In the words of V8, and of Babel's output. */
const CONSTANT_ASSIGNED = /\bTypeError\W+(?:Assignment to constant variable|[\w$]+" is read-only)/;
const UNBOUND_ARGUMENT =
  /\bTypeError\W+(?:[\w.<>]+\(\) (?:missing \d+ required|takes .* given|got (?:an unexpected keyword|multiple values for) argument '(\w+)')|'(\w+)' is an invalid keyword argument)/g;

const UNFIT_OPERATOR =
  /\bTypeError\W+(?:unsupported operand type\(s\) for ([-+*/&|<>]+)=?: (?!.*NoneType)|can't multiply sequence)/g;

const wordPattern = (name: string): string => `(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`;

const bindingOf = (word: string): string =>
  `\\b(?:const|let|var|function|class|def|import|as)\\b[^=\\n]*${word}|${word}[\\w\\s,:]*=(?!=)`;

/** For each edited file, how many more matches of a pattern it has than it had. */
const gainsIn = (
  workspace: Workspace,
  paths = editedCode(workspace),
): ((pattern: string) => number)[] =>
  paths.map((path) => {
    const [was, is] = [
      `${workspace.original(path)}`,
      readFileSync(workspace.resolve(path), "utf8"),
    ];
    return (pattern) =>
      is.split(new RegExp(pattern)).length - was.split(new RegExp(pattern)).length;
  });

/** An edit that only drops a guard around a name such as `window` is a fair mutant. */
function isEditsFault(workspace: Workspace, name: string): boolean {
  const word = wordPattern(name);
  return gainsIn(workspace).some(
    (gain) =>
      gain(bindingOf(word)) < 0 ||
      gain(word) > 0 ||
      (gain(word) < 0 && gain(`typeof ${word}`) === 0),
  );
}

/** A value of the wrong type lacks members too, so the edit must bring the word in or drop its definition. */
function isEditsMember(workspace: Workspace, name: string): boolean {
  const word = wordPattern(name);
  const method = `\\bdef ${word}|(?<!\\.)${word}\\([^)]*\\)[^\\n{;]*\\{|(?:exports|self)\\.${word}(?::[^=\\n]+)? ?=(?!=)`;
  return gainsIn(workspace).some((gain) => gain(word) > 0 || gain(method) < 0);
}

/** Python checks a call against its function as a compiler would, but only when the call runs. */
function hasMisfitCall(workspace: Workspace, text: string): boolean {
  const complaints = [...text.matchAll(UNBOUND_ARGUMENT)];
  if (complaints.length === 0) return false;
  const gains = gainsIn(
    workspace,
    editedCode(workspace).filter((path) => languageOf(path) === "python"),
  );
  return complaints.some(([, own, builtIn]) => {
    const keyword = own ?? builtIn;
    return gains.some((gain) => gain(keyword ? wordPattern(keyword) : "[,=]") !== 0);
  });
}

/** Lists and dates, say, take only some operators. */
const hasMisfitOperator = (workspace: Workspace, text: string): boolean =>
  [...text.matchAll(UNFIT_OPERATOR)].some(([, sign = "*"]) =>
    gainsIn(workspace).some((gain) => gain(`[${sign.replace(/./g, "\\$&")}]`) > 0),
  );

/** What a script has without declaring it, though this process may lack it. */
const AMBIENT =
  /^(?:require|module|exports|arguments|window|document|location|\w+Storage|Deno|Bun|__\w+)$/;

async function isBuiltIn(name: string, path: string): Promise<boolean> {
  if (languageOf(path) !== "python") return name in globalThis || AMBIENT.test(name);
  const asking = ["python3", "-c", `import builtins; exit(3 * (not hasattr(builtins, "${name}")))`];
  const { outcome } = await runProcess(asking, { cwd: tmpdir(), timeoutSeconds: 60 });
  return !exitedWith(outcome, 3) || AMBIENT.test(name);
}

/** A name that the edit leaves with no declaration. No output need show it, as when a test captures it or the code catches it. */
async function unboundNameIn(workspace: Workspace): Promise<string | undefined> {
  for (const path of editedCode(workspace)) {
    if (languageOf(path) !== "python" && languageOf(path) !== "javascript") continue;
    const [was, is] = [
      `${workspace.original(path)}`,
      readFileSync(workspace.resolve(path), "utf8"),
    ];
    if (/^from \S+ import \*/m.test(is)) continue;
    // The parser is an optional dependency.
    const [before, after] = await Promise.all(
      [was, is].map((text) => parseSource(path, text).catch(() => null)),
    );
    if (!before || !after) continue;
    const edited = diffLines(was, is).flatMap(({ added, removed, value }) =>
      added || removed ? value : [],
    );
    for (const name of new Set(edited.join("\n").match(/(?<![\w$])[a-z_$][\w$]*/gi)))
      if (isFree(after, name) && !isFree(before, name) && !(await isBuiltIn(name, path)))
        return name;
  }
  return undefined;
}

/** The complaint about a name that the edit left undefined. Other failures may only follow from it. */
export async function undefinedNameIn(
  workspace: Workspace,
  { report, log, stage }: StageRun,
): Promise<string | undefined> {
  const failures = report?.tests.flatMap(({ failure }) =>
    failure ? `${failure.type}: ${failure.message}\n${failure.trace}` : [],
  );
  if (failures?.length === 0) return undefined;
  const text = [...(failures ?? []), log].join("\n");
  const namesIn = (pattern: RegExp): string[] => [
    ...new Set([...text.matchAll(pattern)].map((match) => match.slice(1).join(""))),
  ];
  const name =
    namesIn(UNDEFINED).find((one) => isEditsFault(workspace, one)) ??
    namesIn(NO_MEMBER).find((one) => isEditsMember(workspace, one)) ??
    (exitedWith(stage.outcome, 0)
      ? undefined
      : ((await unboundNameIn(workspace)) ?? brokenImportIn(workspace)));
  if (name) return `the edit leaves the name ${quote(name)} undefined`;
  if (CONSTANT_ASSIGNED.test(text)) return "the edit assigns to a constant";
  if (hasMisfitOperator(workspace, text)) return "the edit's operator does not fit its operands";
  if (text.includes(ONLY_REACHED))
    return "a test runs this function, but no wrong value of its type is known";
  return hasMisfitCall(workspace, text)
    ? "the edit leaves a call with arguments that do not fit"
    : undefined;
}
