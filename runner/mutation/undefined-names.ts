import { readFileSync } from "node:fs";
import { quote } from "../../core/text/format.ts";
import type { Workspace } from "../process/workspace.ts";
import { editedCode } from "./source-text.ts";
import type { StageRun } from "./stages.ts";

// A compiler would refuse an edit that uses a name which does not exist. JavaScript and Python run
// it, and then any test that reaches the line fails, whatever it asserts.

const UNDEFINED =
  /\b(?:Reference|Name|UnboundLocal)Error\W+(?:(?:name|Cannot access|(?:cannot access )?local variable) \W{1,2})?([\w$]+)\W{0,2} (?:is not defined|before initialization|where it is not|referenced before)/g;
/** A value of the wrong type lacks members too, so only a word that is new to the file counts. */
const NO_MEMBER = /(?<!'NoneType' object )has no attribute '(\w+)'|\.([\w$]+) is not a function/g;

const wordPattern = (name: string): string => `(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`;

/** An edit that only drops a guard around a name such as `window` is a fair mutant. */
function isEditsFault(workspace: Workspace, name: string): boolean {
  const word = wordPattern(name);
  const bound = `\\b(?:const|let|var|function|class|def|import|as)\\b[^=\\n]*${word}|${word}[\\w\\s,:]*=(?!=)`;
  return editedCode(workspace).some((path) => {
    const [was, is] = [
      `${workspace.original(path)}`,
      readFileSync(workspace.resolve(path), "utf8"),
    ];
    const gain = (pattern: string): number =>
      is.split(new RegExp(pattern)).length - was.split(new RegExp(pattern)).length;
    return gain(bound) < 0 || gain(word) > 0 || (gain(word) < 0 && gain(`typeof ${word}`) === 0);
  });
}

function isNewWord(workspace: Workspace, name: string): boolean {
  const word = new RegExp(wordPattern(name));
  return editedCode(workspace).some(
    (path) =>
      !word.test(`${workspace.original(path)}`) &&
      word.test(readFileSync(workspace.resolve(path), "utf8")),
  );
}

/** The complaint about a name that the edit left undefined. Other failures may only follow from it. */
export function undefinedNameIn(
  workspace: Workspace,
  { report, log }: StageRun,
): string | undefined {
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
    namesIn(NO_MEMBER).find((one) => isNewWord(workspace, one));
  return name && `the edit leaves the name ${quote(name)} undefined`;
}
