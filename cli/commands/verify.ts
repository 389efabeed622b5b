import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { ValidationError } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { LAPSES } from "../../core/runs/standing.ts";
import { visible } from "../../core/text/visible.ts";
import { verifyBundle } from "../../core/verify/bundle.ts";
import { REPORTS } from "../../report/kinds/index.ts";
import { describeSource } from "../../report/provenance.ts";
import { headlineFor, standingLabel } from "../../report/standing.ts";
import { refusalOf } from "../../report/verification.ts";
import { readTextFile } from "../../runner/files/text.ts";
import { LOG_KEY_OPTION, pinnedLogKey } from "../../runner/project/log-key.ts";
import type { Verification } from "../../schemas/bundle.ts";
import { Outcome, RunId } from "../../schemas/common.ts";
import { bundleText } from "../../sdk/runs.ts";
import { Transport } from "../../sdk/transport.ts";
import { defineCommand, EXIT, type Ui, UsageError } from "../parsing/command.ts";
import { parseAddress, sessionOfRun } from "../project/connect.ts";

const MARKS = { passed: "ok  ", failed: "FAIL", skipped: "-   " } as const;

/** A bundle holds a plan, its evidence and a verdict, each of which may fill a request. */
const MOST_CONTAINERS = 10_000_000;

async function fetchBundle(source: string, ui: Ui): Promise<{ text: string; run?: string }> {
  if (parseAddress(source)?.run || (RunId.safeParse(source).success && !existsSync(source))) {
    const { session, run } = await sessionOfRun(source, ui);
    return { text: await bundleText(session, run), run };
  }
  if (parseAddress(source)) {
    throw new UsageError(
      'That is the address of a project. Give a run\'s, or check them all with "catchproof audit".',
    );
  }
  return {
    text: /^https?:\/\//.test(source)
      ? await new Transport({ url: source }).text("")
      : await readTextFile(source),
  };
}

/** What the run's own report warns of, such as a refusal reflex, which no check refuses. */
function warningsOf({ verdict }: Verification): string[] {
  if (!verdict || verdict.result === null) return [];
  const { kind, outcome, reasons, result } = verdict;
  return REPORTS[kind]
    .report({ outcome, reasons, result })
    .flatMap((block) => (block.type === "warning" ? [block.text] : []));
}

function describe(verification: Verification): string {
  const { valid, checks, verdict, caveats } = verification;
  const failed = checks.filter(({ status }) => status === "failed").map(({ name }) => name);
  const lapse = verdict && LAPSES[verdict.standing];
  const opening = valid
    ? `VERIFIED  The proof holds, ${lapse ? `but its verdict does not stand. ${lapse}` : `and the outcome is ${verdict?.outcome}.`}`
    : `REFUSED  ${verdict ? `The proof holds, but not what you asked for: ${failed.join(", ")}.` : refusalOf(verification).headline}`;
  const listed = checks.map(
    ({ name, status, detail }) =>
      `  ${MARKS[status]} ${name.padEnd(12)} ${status === "skipped" ? "not checked" : detail}`,
  );
  const about = verdict
    ? [
        `Run ${verdict.run} of ${verdict.checker}: ${standingLabel(verdict.standing, verdict.outcome)}`,
        `  ${headlineFor(verdict.standing, verdict.summary)}`,
        `  ${verdict.summary.rule}`,
        `  ${describeSource(verdict.job, "sealed and submitted")}`,
      ]
    : [];
  return [[opening], listed, about, caveats]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.map(visible).join("\n"))
    .join("\n\n");
}

export default defineCommand({
  usage: "FILE_OR_URL --log-key KEY",
  description:
    "Checks a run's bundle and recomputes its verdict. A file is checked with no network. It exits 0 when the proof holds, whatever the outcome, and 1 when it does not; use --require to demand an outcome.",
  args: ["FILE_OR_URL"],
  options: {
    "log-key": LOG_KEY_OPTION,
    require: {
      type: "string",
      choices: Outcome.options,
      help: "Exit 1 unless this is the outcome, and it still stands",
    },
    "min-rate": {
      type: "number",
      min: 0,
      max: 1,
      value: "SHARE",
      help: "Your own bar for the share caught, with abstentions and missing answers counted as misses",
    },
    repository: {
      type: "string",
      value: "OWNER/NAME",
      help: "Exit 1 unless CI jobs of this repository sealed and submitted it; on GitLab, HOST/PATH",
    },
    handout: {
      type: "string",
      value: "FILE",
      help: "Check that this is the file that the grader was given",
    },
  },
  examples: ["catchproof verify run.bundle.json --log-key catchproof.json --require passed"],
  async run({ args: [source], options, ui }) {
    const { logKey, note } = await pinnedLogKey(options["log-key"], source);
    if (note) ui.note(note);
    const handout = options.handout === undefined ? undefined : await readFile(options.handout);
    const { text, run } = await fetchBundle(source, ui);
    const demands = {
      logKey,
      handout,
      run,
      require: options.require,
      repository: options.repository,
      minRate: options["min-rate"],
    };
    let verification: Verification;
    try {
      verification = await verifyBundle(
        parseJson(text, source, { containers: MOST_CONTAINERS, depth: 128 }),
        demands,
      );
    } catch (error) {
      // A damaged bundle is a proof that does not hold. Any other file is the wrong file.
      if (!(error instanceof ValidationError)) throw error;
      if (!text.includes("catchproof.bundle/"))
        throw new ValidationError(`${source} is not a bundle. "catchproof bundle RUN" saves one.`);
      verification = {
        valid: false,
        checks: [{ name: "format", status: "failed", detail: error.message }],
        verdict: null,
        caveats: [],
      };
    }
    verification.caveats.unshift(...warningsOf(verification));
    return {
      json: {
        ...verification,
        outcome: verification.verdict?.outcome ?? null,
        standing: verification.verdict?.standing ?? null,
      },
      text: describe(verification),
      exitCode: verification.valid ? EXIT.ok : EXIT.failed,
    };
  },
});
