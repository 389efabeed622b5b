import { CatchproofError } from "../../core/errors.ts";
import type { Acknowledgement } from "../../schemas/api.ts";
import type { Client } from "../../sdk/client.ts";
import { defineCommand, type Options, type Output } from "../parsing/command.ts";
import { connect, runIdOf } from "../project/connect.ts";
import { verifiableLink } from "../project/pinned-keys.ts";

const NEEDS = "It needs a key with the scope decide that did not submit the run's evidence.";

const REASON = {
  reason: { type: "string", value: "TEXT", help: "Shown beside the verdict" },
} as const satisfies Options;

/** A project starts with one key, so nearly everyone meets this refusal first. */
function adviseOnKey(error: unknown): never {
  if (!(error instanceof CatchproofError) || error.code !== "own_evidence") throw error;
  const advice =
    "Make one:  catchproof keys add --scope decide --out decider.pem\nThen run this command again with CATCHPROOF_KEY=decider.pem set, and keep that file from the test job.";
  throw new CatchproofError(error.code, `${error.message}\n${advice}`);
}

function decided({ receipt, run }: Acknowledgement, text: string, details: object): Output {
  return {
    json: { run: run?.run, ...details, receipt, url: run?.url },
    text: `${text}\nReport: ${run && verifiableLink(run.url)}`,
  };
}

const UNREAD =
  "The run could not be read, so nothing checked whether it is a defect or older than the last baseline. To undo this, accept that baseline again.";

async function doubtsAbout(client: Client, run: string): Promise<string[]> {
  const [{ decisions }, { baseline }] = await Promise.all([
    client.verdict(run),
    client.history(run),
  ]);
  const ruling = decisions.findLast(({ decision }) => decision.type === "adjudicate")?.decision;
  const undo =
    baseline && baseline.run !== run
      ? ` To undo that: catchproof adaptation accept ${baseline.run}`
      : "";
  return [
    baseline?.isNewer &&
      `This rolls the baseline back, from ${baseline.run} to an older run.${undo}`,
    ruling?.as === "defect" &&
      `This run was judged a defect, and later runs will now be expected to share it.${undo}`,
  ].filter((doubt) => typeof doubt === "string");
}

export const accept = defineCommand({
  usage: "RUN [--reason TEXT]",
  description: `Makes a run the baseline that later runs of its test are compared with. ${NEEDS}`,
  args: ["RUN"],
  options: REASON,
  async run({ args, options, ui }) {
    const run = runIdOf(args[0]);
    const client = await connect(ui);
    // A key that may only decide cannot read a private project.
    const doubts = await doubtsAbout(client, run).catch(() => [UNREAD]);
    const logged = await client.adaptation.acceptBaseline(run, options).catch(adviseOnKey);
    for (const doubt of doubts) ui.warn(doubt);
    return decided(logged, `${run} is now the baseline of its test.`, { accepted: true });
  },
});

export const adjudicate = defineCommand({
  usage: "RUN --as defect|intended [--reason TEXT]",
  description: `Says whether a BEHAVIOUR_CHANGED run shows a defect or an intended change. ${NEEDS}`,
  args: ["RUN"],
  options: {
    as: { type: "string", choices: ["defect", "intended"], required: true, help: "What it was" },
    ...REASON,
  },
  async run({ args, options, ui }) {
    const run = runIdOf(args[0]);
    const logged = await (await connect(ui)).adaptation.adjudicate(run, options).catch(adviseOnKey);
    const text =
      options.as === "defect"
        ? `Recorded ${run} as a defect. Its verdict stays failed.`
        : `Recorded ${run} as an intended change. Its verdict stays failed.\nNext, edit the intent to match, run the test and accept that run.`;
    return decided(logged, text, { as: options.as });
  },
});

export const promote = defineCommand({
  usage: "RUN HYPOTHESIS --by NAME [--reason TEXT]",
  description: `Makes a run's hypothesis admissible as a claim, with its origin kept on record. ${NEEDS}`,
  args: ["RUN", "HYPOTHESIS"],
  options: {
    by: { type: "string", value: "NAME", required: true, help: "The person who vouches for it" },
    ...REASON,
  },
  async run({ args: [given, hypothesis], options, ui }) {
    const run = runIdOf(given);
    const client = await connect(ui);
    const { claim, ...logged } = await client.adaptation
      .promote(run, { hypothesis, ...options })
      .catch(adviseOnKey);
    const text = `Promoted. In the intent, remove the hypothesis and add this under claims:\n${JSON.stringify(claim, null, 2)}`;
    return decided(logged, text, { claim });
  },
});
