import { extname } from "node:path";
import { isSealed, type Reported, standingOf } from "../../core/runs/reported.ts";
import { verdictCsv } from "../../report/csv.ts";
import { runPage } from "../../report/html/run.ts";
import { pageHtml } from "../../report/html/shell.ts";
import { verdictMarkdown } from "../../report/markdown.ts";
import { runBadge } from "../../report/svg/badge.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import type { RunHistory } from "../../schemas/lists.ts";
import { listsApi } from "../../sdk/lists.ts";
import { defineCommand, UsageError } from "../parsing/command.ts";
import { loadRun } from "../project/run-source.ts";

const FORMATS = ["html", "md", "csv", "svg", "json"] as const;
type Format = (typeof FORMATS)[number];

const RENDERERS: Record<Format, (run: Reported, history?: RunHistory) => string | Promise<string>> =
  {
    html: (run, history) => pageHtml(runPage(run, history)),
    md: (run, history) => verdictMarkdown(run, history),
    csv: verdictCsv,
    svg: runBadge,
    json: (run) => `${JSON.stringify(run, null, 2)}\n`,
  };

function formatOf(path: string): Format {
  const format = FORMATS.find((each) => extname(path).toLowerCase() === `.${each}`);
  if (format) return format;
  throw new UsageError(`End the name of --out in .${FORMATS.join(", .")}, or give --format.`);
}

export default defineCommand({
  usage: "RUN [--out FILE]",
  description:
    "Saves a run's report as one self-contained HTML file, or as Markdown, CSV, JSON or an SVG badge. RUN is an id, a URL, or a file that --json printed. It exits 0 whatever the outcome.",
  args: ["RUN"],
  options: {
    out: {
      type: "string",
      value: "FILE",
      help: "Where to save it. Default: the run's id, with the format's ending",
    },
    format: { type: "string", choices: FORMATS, help: "Default: by the ending of --out, or html" },
  },
  examples: ["catchproof report RUN --out report.html", "catchproof report RUN --out comment.md"],
  async run({ args, options, ui }) {
    const format = options.format ?? (options.out === undefined ? "html" : formatOf(options.out));
    const { run, session } = await loadRun(args[0], ui);
    const id = isSealed(run) ? run.run : null;
    const history = session && id ? await listsApi(session).history(id) : undefined;
    const file = options.out ?? `${id ?? "report"}.${format}`;
    await writeTextFile(file, await RENDERERS[format](run, history));
    return {
      json: { run: id, outcome: run.outcome, standing: standingOf(run), format, file },
      text: `Saved the report as ${file}.`,
    };
  },
});
