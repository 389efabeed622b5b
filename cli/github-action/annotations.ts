import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { plural } from "../../core/text/format.ts";
import { differenceLines } from "../../report/difference.ts";
import { variable } from "../../runner/project/config.ts";
import type { MutationResult } from "../../schemas/mutation-result.ts";

/** GitHub drops the rest of a step's annotations of one level in silence. */
const MOST_SHOWN = 10;

const escaped = (text: string, special: RegExp): string =>
  text.replace(special, (char) => encodeURIComponent(char));

export function annotation(
  level: "error" | "warning" | "notice",
  text: string,
  properties: Record<string, string | number> = {},
): string {
  const given = Object.entries(properties).map(
    ([name, value]) => `${name}=${escaped(String(value), /[%\r\n:,]/g)}`,
  );
  return `::${level}${given.length > 0 ? ` ${given.join(",")}` : ""}::${escaped(text, /[%\r\n]/g)}`;
}

/** GitHub wants paths from the top of the checkout. A plan's are from its own project's folder. */
function fromCheckout(path: string): string {
  const top = variable("GITHUB_WORKSPACE") ?? ".";
  return existsSync(path) ? relative(top, resolve(path)).replaceAll("\\", "/") : path;
}

export function survivorAnnotations({ cases }: MutationResult, passed: boolean): string[] {
  const survivors = cases.filter(({ verdict, path }) => verdict === "survived" && path);
  const shown = survivors
    .slice(0, MOST_SHOWN)
    .map(({ path, line, description, differences = [] }) =>
      annotation(
        passed ? "warning" : "error",
        [
          description,
          ...differences.flatMap((difference) => differenceLines(difference, 200)),
        ].join("\n"),
        {
          file: fromCheckout(path as string),
          line: line ?? 1,
          title: "No test noticed this change",
        },
      ),
    );
  const rest = plural(survivors.length - shown.length, "more mutant");
  return survivors.length > shown.length
    ? [...shown, annotation("notice", `${rest} survived. See the job's summary.`)]
    : shown;
}
