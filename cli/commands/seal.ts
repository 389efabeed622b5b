import { plural } from "../../core/text/format.ts";
import { shellWord } from "../../report/shell.ts";
import { formatOfPath } from "../../runner/files/table.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import { defineCommand } from "../parsing/command.ts";
import { checkOutput, SEAL_OPTIONS } from "../plants/options.ts";
import { describeMix, sealFiles } from "../plants/sealing.ts";
import { connect } from "../project/connect.ts";

const { plants, items, checker, ...settings } = SEAL_OPTIONS;

export default defineCommand({
  usage: "--plants FILE [--items FILE] --checker NAME --out FILE",
  description:
    "Hides plants among real work, seals which they are and the pass rule, and writes the handout: the items under new ids, in a random order, with no labels. Give the grader the handout and nothing else.",
  options: {
    plants,
    items,
    checker,
    out: {
      type: "string",
      value: "FILE",
      required: true,
      help: "The handout to write: .csv, .tsv, .json or .jsonl",
    },
    ...settings,
  },
  examples: [
    "catchproof seal --plants plants.csv --items items.csv --checker judge@v3 --out handout.csv",
  ],

  async run({ options, ui }) {
    const { out } = options;
    const client = await connect(ui);
    await checkOutput("--out", out, [options.plants, options.items]);
    const sealed = await sealFiles(client, options, ui, formatOfPath(out));
    const { run, url, reusedIn, warnings, plan } = sealed;
    await sealed.saveSecrets();
    await writeTextFile(out, sealed.handoutText);

    const total = plan.manifest.itemIds.length;
    const planted = plan.manifest.plants.length;
    const lines = [
      `Sealed ${describeMix(plan)}.`,
      ...(reusedIn
        ? [
            `${plural(reusedIn, "earlier run")} used some of the same plant ids. The report says so.`,
          ]
        : []),
      "",
      `Next, have the grader write an id and a score for each item of ${shellWord(out)}, and send them:`,
      `  catchproof submit ${run} SCORES_FILE`,
      ...(options.withhold
        ? ["The plan is only on this machine. Afterwards, reveal it:", `  catchproof close ${run}`]
        : []),
      "",
      `Run:    ${run}`,
      `Report: ${url}`,
    ];
    return {
      json: { run, url, handout: out, total, plants: planted, reusedIn, warnings },
      text: lines.join("\n"),
    };
  },
});
