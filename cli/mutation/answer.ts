import { digestOf } from "../../core/crypto/hash.ts";
import { ValidationError } from "../../core/errors.ts";
import { classifyCase } from "../../core/kinds/mutation/classify-case.ts";
import { compactEvidence } from "../../core/kinds/mutation/id-lists.ts";
import { summarizeRun } from "../../core/kinds/mutation/summarize-run.ts";
import { plural } from "../../core/text/format.ts";
import { type RunEvidence, runCases } from "../../runner/mutation/runner.ts";
import { takeSnapshot } from "../../runner/process/snapshot.ts";
import type { CaseDefinition, MutationBrief, MutationPlan } from "../../schemas/mutation.ts";
import type { Client } from "../../sdk/client.ts";
import { verdictOutput } from "../output/verdict.ts";
import { EXIT, type Output } from "../parsing/command.ts";
import { collectProvenance } from "../project/provenance.ts";
import { type MutateInvocation, shareOf } from "./options.ts";
import { progressOf } from "./progress.ts";

/** Runs cases on the current directory. `begin` comes after all that could refuse to start. */
export async function gatherEvidence(
  plan: MutationPlan,
  { options, ui, signal }: MutateInvocation,
  begin?: () => Promise<void>,
): Promise<RunEvidence> {
  const progress = progressOf(ui, { total: plan.cases.length, logs: options.logs });
  const snapshot = await takeSnapshot({ root: ".", carry: plan.carry, signal });
  try {
    signal.throwIfAborted();
    await begin?.();
    ui.progress(`Running the baseline, then ${plural(plan.cases.length, "case")}`);
    return await runCases(snapshot, plan, { jobs: options.jobs, signal, ...progress });
  } finally {
    snapshot.dispose();
  }
}

export async function sealAndAnswer(
  client: Client,
  plan: MutationPlan,
  checker: string,
  invocation: MutateInvocation,
): Promise<Output> {
  const { options, ui } = invocation;
  const provenance = await collectProvenance(options);
  let sealed = { run: "", url: "" };
  const seal = async (): Promise<void> => {
    const { run, url } = await client.seal({ kind: "mutation", plan, checker, provenance });
    sealed = { run, url };
    ui.note(`Sealed ${plural(plan.cases.length, "case")}: ${url}`);
  };
  if (options["seal-only"]) {
    await seal();
    return { json: sealed, text: sealed.run };
  }
  const evidence = await gatherEvidence(plan, invocation, seal);
  return verdictOutput(await client.submit(sealed.run, compactEvidence(evidence), { provenance }));
}

/** While other shards are still out, a shard's exit code speaks for its own cases. */
function shareOutput(pending: Output, cases: CaseDefinition[], evidence: RunEvidence): Output {
  const results = evidence.cases.map((answer, index) =>
    classifyCase(cases[index] as CaseDefinition, answer.evidence),
  );
  const { status } = summarizeRun(
    cases.map(({ id }) => id),
    results,
    evidence.failures,
  );
  const lapses = results.filter(({ verdict }) => verdict !== "caught");
  const lines = [
    `This share: ${results.length - lapses.length} of ${plural(results.length, "case")} went as declared.`,
    ...lapses.slice(0, 20).map(({ id, verdict, reason }) => `  - ${id}: ${verdict}. ${reason}`),
  ];
  const exitCode =
    status === "passed" ? EXIT.ok : status === "failed" ? EXIT.failed : EXIT.inconclusive;
  return { ...pending, text: `${lines.join("\n")}\n${pending.text}`, exitCode };
}

/** Answers what is still open of a run that was sealed earlier, or of one share of it. */
export async function answerRun(
  client: Client,
  plan: MutationPlan,
  run: string,
  invocation: MutateInvocation,
): Promise<Output> {
  const { options, ui } = invocation;
  const share = shareOf(plan.cases, options.shard);
  const { kind, brief } = await client.brief<MutationBrief>(run);
  if (kind !== "mutation" || brief.planSha256 !== (await digestOf(plan))) {
    throw new ValidationError(
      `This is not the plan that ${run} sealed. Use the same file, with the same --only and --baseline-runs.`,
      "plan_mismatch",
    );
  }
  const provenance = await collectProvenance(options);
  const before = await client.verdict(run);
  const open = new Set(before.state === "open" ? await client.unanswered(run) : []);
  const cases = share.filter(({ id }) => open.has(id));
  if (cases.length === 0) {
    ui.note("No case is left to run here.");
    const idle = share.length === 0 && before.state === "open";
    return { ...verdictOutput(before), ...(idle && { exitCode: EXIT.ok }) };
  }
  const evidence = await gatherEvidence({ ...plan, cases }, invocation);
  const after = await client.submit(run, compactEvidence(evidence), { provenance });
  const output = verdictOutput(after);
  return after.state === "open" && cases.length === share.length
    ? shareOutput(output, cases, evidence)
    : output;
}
