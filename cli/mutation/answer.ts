import { isSetApart } from "../../core/kinds/mutation/change.ts";
import { classifyCase } from "../../core/kinds/mutation/classify-case.ts";
import { compactEvidence } from "../../core/kinds/mutation/id-lists.ts";
import { summarizeRun } from "../../core/kinds/mutation/summarize-run.ts";
import { plural } from "../../core/text/format.ts";
import { gatherEvidence, type MutationRunEvidence } from "../../runner/mutation/runner.ts";
import { checkSealed, pinToSources, shareOf } from "../../runner/mutation/shards.ts";
import type { CaseDefinition, MutationPlan } from "../../schemas/mutation.ts";
import type { Client } from "../../sdk/client.ts";
import { verdictOutput } from "../output/verdict.ts";
import { EXIT, type Output } from "../parsing/command.ts";
import { verifiableLink } from "../project/pinned-keys.ts";
import { collectProvenance } from "../project/provenance.ts";
import { type MutateInvocation, parseShard } from "./options.ts";
import type { Prepared } from "./prepare.ts";
import { runOptionsFor } from "./progress.ts";

export async function sealAndAnswer(
  client: Client,
  prepared: Prepared,
  invocation: MutateInvocation,
): Promise<Output> {
  const { options, ui } = invocation;
  const { plan, root } = prepared;
  const checker = options.checker ?? prepared.checker ?? "tests";
  const provenance = await collectProvenance(options);
  let sealed = { run: "", url: "" };
  const seal = async (): Promise<void> => {
    const { run, url } = await client.seal({
      kind: "mutation",
      plan: await pinToSources(plan, root),
      checker,
      provenance,
    });
    sealed = { run, url };
    ui.note(`Sealed ${plural(plan.cases.length, "case")}: ${verifiableLink(url)}`);
  };
  if (options["seal-only"]) {
    await seal();
    return { json: sealed, text: sealed.run };
  }
  const evidence = await gatherEvidence(plan, {
    ...runOptionsFor(prepared, invocation),
    onStart: seal,
  });
  return verdictOutput(
    await client.submit(sealed.run, compactEvidence(evidence), { provenance }),
    prepared,
  );
}

/** While other shards are still out, a shard's exit code speaks for its own cases. */
function shareOutput(pending: Output, part: MutationPlan, evidence: MutationRunEvidence): Output {
  const { cases, failures } = evidence;
  const results = cases.map((answer, at) =>
    classifyCase(part.cases[at] as CaseDefinition, answer.evidence),
  );
  const lapses = results.filter(
    (result) => result.verdict !== "caught" && !(part.change && isSetApart(result)),
  );
  const lines = [
    `This share: ${results.length - lapses.length} of ${plural(results.length, "case")} went as declared.`,
    ...lapses.slice(0, 20).map(({ id, verdict, reason }) => `  - ${id}: ${verdict}. ${reason}`),
  ];
  const { status } = summarizeRun(
    results.map(({ id }) => id),
    results,
    failures,
  );
  const failed = status === "failed" ? EXIT.failed : EXIT.inconclusive;
  const exitCode = lapses.length + failures.length === 0 ? EXIT.ok : failed;
  return { ...pending, text: `${lines.join("\n")}\n${pending.text}`, exitCode };
}

/** Answers what is still open of a run that was sealed earlier, or of one share of it. */
export async function answerRun(
  client: Client,
  prepared: Prepared,
  run: string,
  invocation: MutateInvocation,
): Promise<Output> {
  const { options, ui } = invocation;
  const { plan, root } = prepared;
  const share = shareOf(plan, parseShard(options.shard));
  await checkSealed(client, run, plan, root);
  const provenance = await collectProvenance(options);
  const before = await client.verdict(run);
  const open = new Set(before.state === "open" ? await client.unanswered(run) : []);
  const cases = share.filter(({ id }) => open.has(id));
  if (cases.length === 0) {
    ui.note("No case is left to run here.");
    const idle = share.length === 0 && before.state === "open";
    return { ...verdictOutput(before, prepared), ...(idle && { exitCode: EXIT.ok }) };
  }
  const part = { ...plan, cases };
  const evidence = await gatherEvidence(
    part,
    runOptionsFor({ ...prepared, plan: part }, invocation),
  );
  const after = await client.submit(run, compactEvidence(evidence), { provenance });
  const output = verdictOutput(after, prepared);
  return after.state === "open" && cases.length === share.length
    ? shareOutput(output, part, evidence)
    : output;
}
