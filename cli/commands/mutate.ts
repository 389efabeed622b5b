import { compactEvidence } from "../../core/kinds/mutation/id-lists.ts";
import { mutationKind } from "../../core/kinds/mutation/kind.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { planJsonSchema } from "../../runner/mutation/plan-file.ts";
import { gatherEvidence } from "../../runner/mutation/runner.ts";
import { answerRun, sealAndAnswer } from "../mutation/answer.ts";
import { checkOptions, MUTATE_OPTIONS } from "../mutation/options.ts";
import { prepare } from "../mutation/prepare.ts";
import { runOptionsFor } from "../mutation/progress.ts";
import { recordPlan } from "../mutation/record.ts";
import { verdictOutput } from "../output/verdict.ts";
import { defineCommand } from "../parsing/command.ts";
import { connect, connectIfConfigured, runIdOf } from "../project/connect.ts";

export default defineCommand({
  usage: "[PLAN | --from-stryker REPORT] [-- COMMAND]",
  description:
    "Would the tests notice if the changed lines were wrong? Makes small wrong edits to the lines that this branch changed, tests each in a disposable copy, and lists those that no test noticed. A PLAN gives edits of your own, and the tests that each must break. With no project configured, the verdict is worked out here.",
  args: ["[PLAN]"],
  takesCommand: "optional",
  handlesInterrupt: true,
  options: MUTATE_OPTIONS,
  examples: [
    "catchproof mutate",
    "catchproof mutate --base HEAD~1 -- ./run-tests.sh",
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

    const prepared = await prepare(invocation);
    const { plan } = prepared;
    // With nothing to mutate there is nothing to seal, so a run that was sealed is of other code.
    if (plan.cases.length === 0 && !options.run?.includes("run_"))
      return verdictOutput(await classifyUnsealed(mutationKind, { plan, evidence: { cases: [] } }));
    if (options.run !== undefined)
      return answerRun(await connect(ui), prepared, runIdOf(options.run), invocation);

    const open = options["seal-only"] ? connect : connectIfConfigured;
    const client = options.local ? null : await open(ui);
    if (client) return sealAndAnswer(client, prepared, invocation);
    const evidence = compactEvidence(
      await gatherEvidence(plan, runOptionsFor(prepared, invocation)),
    );
    return verdictOutput(await classifyUnsealed(mutationKind, { plan, evidence }), prepared);
  },
});
