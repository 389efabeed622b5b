import { compactEvidence } from "../../core/kinds/mutation/id-lists.ts";
import { mutationKind } from "../../core/kinds/mutation/kind.ts";
import { selectionOf } from "../../core/kinds/mutation/selection.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { readTextFile, writeTextFile } from "../../runner/files/text.ts";
import { expandPlan, parsePlanFile, planJsonSchema } from "../../runner/mutation/plan-file.ts";
import { gatherEvidence } from "../../runner/mutation/runner.ts";
import type { MutationPlanFileInput } from "../../schemas/mutation-plan-file.ts";
import { answerRun, sealAndAnswer } from "../mutation/answer.ts";
import { checkOptions, MUTATE_OPTIONS, type MutateInvocation } from "../mutation/options.ts";
import { runOptionsFor } from "../mutation/progress.ts";
import { recordPlan } from "../mutation/record.ts";
import { verdictOutput } from "../output/verdict.ts";
import { defineCommand } from "../parsing/command.ts";
import { connect, connectIfConfigured, runIdOf } from "../project/connect.ts";

async function loadPlan(invocation: MutateInvocation): Promise<MutationPlanFileInput> {
  const { options, args, command, ui, signal } = invocation;
  const [path] = args;
  if (path !== undefined) return parsePlanFile(await readTextFile(path), path);
  const { planFromStryker } = await import("../../runner/mutation/stryker-plan.ts");
  ui.progress("Listing the tests");
  const given = { root: ".", command, report: options.report, signal };
  const { plan, notes } = await planFromStryker(options["from-stryker"] as string, given);
  for (const note of notes) ui.note(note);
  if (options.out !== undefined)
    await writeTextFile(options.out, `${JSON.stringify(plan, null, 2)}\n`);
  return plan;
}

export default defineCommand({
  usage: "PLAN | --from-stryker REPORT [-- COMMAND]",
  description:
    "Seals a plan of edits, applies each in a disposable copy of this directory, and proves that exactly the named tests fail. With no project configured, it classifies the evidence here.",
  args: ["[PLAN]"],
  takesCommand: "optional",
  handlesInterrupt: true,
  options: MUTATE_OPTIONS,
  examples: [
    "catchproof mutate plan.json --jobs 4",
    "catchproof mutate plan.json --record",
    "catchproof mutate --from-stryker reports/mutation/mutation.json",
  ],
  async run(invocation) {
    const { options, args, ui } = invocation;
    if (options.schema) {
      const schema = planJsonSchema();
      return { json: schema, text: JSON.stringify(schema, null, 2) };
    }
    checkOptions(invocation);
    if (options.record) return recordPlan(args[0] as string, invocation);

    const written = await loadPlan(invocation);
    const baselineRuns = options["baseline-runs"] ?? written.baselineRuns;
    const plan = expandPlan({ ...written, baselineRuns }, options.only);
    selectionOf(plan);
    if (options.run !== undefined)
      return answerRun(await connect(ui), plan, runIdOf(options.run), invocation);

    const open = options["seal-only"] ? connect : connectIfConfigured;
    const client = options.local ? null : await open(ui);
    if (client)
      return sealAndAnswer(client, plan, options.checker ?? written.checker ?? "tests", invocation);
    const evidence = compactEvidence(await gatherEvidence(plan, runOptionsFor(plan, invocation)));
    return verdictOutput(await classifyUnsealed(mutationKind, { plan, evidence }));
  },
});
