import { readFileSync } from "node:fs";
import { quote } from "../../core/text/format.ts";
import type { Workspace } from "../process/workspace.ts";
import { editedCode } from "./source-text.ts";
import type { StageRun } from "./stages.ts";

// A compiler would refuse an edit that uses a name which does not exist. JavaScript and Python run
// it, and then any test that reaches the line fails, whatever it asserts.

const UNDEFINED = /\b(?:Reference|Name)Error\W+(?:name \W{1,2})?([\w$]+)\W{0,2} is not defined/;

/** An edit that only drops a guard around a name such as `window` is a fair mutant. */
function isEditsFault(workspace: Workspace, name: string): boolean {
  const word = `(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`;
  const used = new RegExp(word, "g");
  const bound = new RegExp(
    `\\b(?:const|let|var|function|class|def|import|as)\\b[^=\\n]*${word}|${word}[\\w\\s,:]*=(?!=)`,
    "g",
  );
  return editedCode(workspace).some((path) => {
    const [was, is] = [
      `${workspace.original(path)}`,
      readFileSync(workspace.resolve(path), "utf8"),
    ];
    const gain = (pattern: RegExp): number =>
      (is.match(pattern)?.length ?? 0) - (was.match(pattern)?.length ?? 0);
    return gain(bound) < 0 || gain(used) > 0;
  });
}

/** The complaint about a name that the edit left undefined, if every failure of a run comes from one. */
export function undefinedNameIn(
  workspace: Workspace,
  { report, log }: StageRun,
): string | undefined {
  const failures = report?.tests.flatMap(({ failure }) =>
    failure ? `${failure.type}: ${failure.message}\n${failure.trace}` : [],
  ) ?? [log];
  const names = failures.map((text) => UNDEFINED.exec(text)?.[1]);
  if (!names[0] || !names.every((name) => name && isEditsFault(workspace, name))) return undefined;
  return `the edit leaves the name ${quote(names[0])} undefined`;
}
