import type { Reported } from "../../core/runs/reported.ts";
import { nameSome, plural } from "../../core/text/format.ts";
import { runPage } from "../../report/html/run.ts";
import { pageHtml } from "../../report/html/shell.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import type { Finding } from "../../schemas/plants.ts";
import { redact } from "../../sdk/secrets.ts";
import { verdictOutput } from "../output/verdict.ts";
import type { Output, Ui } from "../parsing/command.ts";

export const describeUnanswered = (ids: readonly string[]): string =>
  `${plural(ids.length, "item has", "items have")} no score: ${nameSome(ids, 10)}.`;

export const showSending = (ui: Ui) => (sent: number, parts: number) =>
  ui.progress(`Sending the scores: part ${sent + 1} of ${parts}`);

export function describeDisclosure(ids: readonly string[], findings: readonly Finding[]): string {
  if (findings.length === 0) return "No plant was missed, so there is nothing to disclose.";
  const left = findings.length - ids.length;
  const rest =
    left > 0 ? ` Left out, as too large for one receipt or for holding a secret: ${left}.` : "";
  return `Disclosed ${plural(ids.length, "missed plant")} on the run's page.${rest}`;
}

/** A verdict with the content of its misses, where this machine has that. */
export async function findingsOutput(
  verdict: Reported,
  findings: Finding[] | undefined,
  html: string | undefined,
  catches: readonly string[] = [],
): Promise<Output> {
  const run = { ...verdict, findings: redact(findings) };
  const output = verdictOutput(run);
  if (html !== undefined) await writeTextFile(html, await pageHtml(runPage(run)));
  const text = html === undefined ? output.text : `${output.text}\nPage:   ${html}`;
  return {
    ...output,
    text: [text, ...catches].join("\n\n"),
    // A job summary leaves this machine, so it has only what was disclosed.
    markdown: verdictOutput(verdict).markdown,
  };
}
