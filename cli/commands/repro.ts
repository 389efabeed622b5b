import { validate } from "../../core/json/validate.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { reproduce } from "../../runner/repro/reproduce.ts";
import { Checker } from "../../schemas/common.ts";
import type { ReproPlan, ReproResult } from "../../schemas/repro.ts";
import { verdictOutput } from "../output/verdict.ts";
import { defineCommand, type Output } from "../parsing/command.ts";
import { connectIfConfigured } from "../project/connect.ts";
import { collectProvenance, PROVENANCE_OPTIONS } from "../project/provenance.ts";
import { REPRO_OPTIONS, reproOptionsOf } from "../repro/options.ts";

/** The end of the test file's path, without what a checker's name reads as a version or forbids. */
const checkerOf = ({ testFiles = [] }: ReproPlan): string =>
  (testFiles[0] ?? "repro")
    .slice(-200)
    .toWellFormed()
    .replace(/[@\s\p{Cc}]/gu, "_");

/** The JSON has the table of tests beside the result too, where a script looks first. */
function withTests(verdict: Parameters<typeof verdictOutput>[0]): Output {
  const output = verdictOutput(verdict);
  const json = output.json as { result?: ReproResult | null };
  return { ...output, json: { ...json, tests: json.result?.tests ?? [] } };
}

export default defineCommand({
  usage: "[--base REV | --buggy REV --fixed REV] [--expect TYPE] [-- COMMAND]",
  description:
    "Shows whether the new tests fail without the change. It reruns the same tests in disposable copies of the base and of your working tree, or of two commits, and verifies them if they fail every time before and pass every time after.",
  takesCommand: "optional",
  handlesInterrupt: true,
  options: {
    ...REPRO_OPTIONS,
    checker: {
      type: "string",
      value: "NAME",
      help: "The name to list the run under (default: the test's file)",
    },
    local: { type: "boolean", help: "Seal and submit nothing, even if a project is set up" },
    ...PROVENANCE_OPTIONS,
  },
  examples: [
    "catchproof repro",
    "catchproof repro --base HEAD~1",
    "catchproof repro --buggy HEAD~1 --fixed HEAD --test test/bug.test.js -- npx vitest run test/bug.test.js",
    "catchproof repro --buggy main --expect KeyError --allow-partial --test test_bug.py -- pytest test_bug.py",
  ],

  async run({ options, command, ui, signal }) {
    const job = { ...reproOptionsOf(options, command), ui, signal };
    if (options.checker !== undefined) validate(Checker, options.checker, "--checker");
    if (options.buggy !== undefined && options.fixed === undefined && !options["allow-partial"])
      ui.warn(
        "Nothing can be proved without --fixed REV. If there is no fix yet, add --expect TYPE --allow-partial.",
      );
    const client = options.local ? null : await connectIfConfigured(ui);
    if (!client) {
      const { fault, ...input } = await reproduce(job);
      if (fault) throw fault;
      return withTests(await classifyUnsealed(KINDS.repro, input));
    }

    const provenance = await collectProvenance(options);
    let run = "";
    const onPlan = async (plan: ReproPlan): Promise<void> => {
      const checker = options.checker ?? checkerOf(plan);
      ({ run } = await client.seal({ kind: "repro", plan, checker, provenance }));
      ui.note(`Sealed ${run}.`);
    };
    const { evidence, fault } = await reproduce({ ...job, onPlan }).catch(async (error) => {
      // Left open, the run would count against its checker as abandoned.
      if (run) await client.close(run, { reason: "The runner failed." }).catch(() => undefined);
      throw error;
    });
    const verdict = await client.submit(run, evidence, { provenance });
    if (fault) throw fault;
    return withTests(verdict);
  },
});
