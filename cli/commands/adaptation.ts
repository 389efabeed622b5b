import * as z from "zod/mini";
import { ValidationError } from "../../core/errors.ts";
import { plural } from "../../core/text/format.ts";
import { readDocument } from "../../runner/files/document.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import { AdaptationEvidence, Crystal, Intent } from "../../schemas/adaptation.ts";
import { checkIntent } from "../adaptation/check-intent.ts";
import { accept, adjudicate, promote } from "../adaptation/decide.ts";
import { verdictOutput } from "../output/verdict.ts";
import { defineCommand } from "../parsing/command.ts";
import { connect, runIdOf } from "../project/connect.ts";
import { verifiableLink } from "../project/pinned-keys.ts";
import { collectProvenance, PROVENANCE_OPTIONS } from "../project/provenance.ts";

/** A crystal is an intent too. */
const IntentFile = z.extend(
  Intent,
  z.partial(z.pick(Crystal, { ancestor: true, steps: true })).shape,
);

const seal = defineCommand({
  usage: "INTENT --checker NAME",
  description: "Seals a test's claims and actions, together with its accepted baseline.",
  args: ["INTENT"],
  options: {
    checker: {
      type: "string",
      value: "NAME",
      required: true,
      help: "The test, as NAME or NAME@VERSION; versions share a baseline",
    },
    ...PROVENANCE_OPTIONS,
  },
  examples: ["catchproof adaptation seal intent.json --checker sharing"],
  async run({ args: [path], options, ui }) {
    const intent = await readDocument(path, IntentFile, "intent");
    const { checker } = options;
    const provenance = await collectProvenance(options);
    const { run, url } = await (await connect(ui)).adaptation.seal({ intent, checker, provenance });
    return {
      json: { run, url },
      text: `Sealed ${plural(intent.claims.length, "claim")} and ${plural(intent.actions.length, "action")}.\nNext:   catchproof adaptation submit ${run} EVIDENCE\nReport: ${verifiableLink(url)}`,
    };
  },
});

const submit = defineCommand({
  usage: "RUN EVIDENCE",
  description:
    "Sends what the actor met and what the observers saw, as JSON, and gives the verdict.",
  args: ["RUN", "EVIDENCE"],
  options: PROVENANCE_OPTIONS,
  async run({ args: [given, path], options, ui }) {
    const run = runIdOf(given);
    const evidence = await readDocument(path, AdaptationEvidence, "evidence");
    const client = await connect(ui);
    const { kind } = await client.brief(run);
    if (kind !== "adaptation")
      throw new ValidationError(`${run} is a ${kind} run, with no claims.`);
    const provenance = await collectProvenance(options);
    return verdictOutput(await client.adaptation.submit(run, evidence, { provenance }));
  },
});

const crystallize = defineCommand({
  usage: "RUN [--out FILE]",
  description:
    "Freezes a passed run's steps into a fixed test. It inherits the claims and their provenance unchanged, and no hypothesis.",
  args: ["RUN"],
  options: { out: { type: "string", value: "FILE", help: "Write it there, and do not print it" } },
  async run({ args, options: { out }, ui }) {
    const crystal = await (await connect(ui)).adaptation.crystallize(runIdOf(args[0]));
    const text = JSON.stringify(crystal, null, 2);
    if (out === undefined) return { json: crystal, text };
    await writeTextFile(out, `${text}\n`);
    const { steps, claims } = crystal;
    return {
      json: crystal,
      text: `Wrote ${plural(steps.length, "step")} and ${plural(claims.length, "claim")} to ${out}. Seal it under the same test's name, so that it keeps the baseline.`,
    };
  },
});

export default {
  seal,
  submit,
  accept,
  adjudicate,
  promote,
  crystallize,
  "check-intent": checkIntent,
};
