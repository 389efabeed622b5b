import { plural } from "../../core/text/format.ts";
import { shellWord } from "../../report/shell.ts";
import { writeTextFile } from "../../runner/files/text.ts";
import { formatOfPath } from "../../runner/formats/tables/table.ts";
import { checkOutput } from "../../runner/plants/output-file.ts";
import { startRun } from "../../runner/plants/run.ts";
import { saveRunSecrets } from "../../runner/project/home.ts";
import type { SealedRun } from "../../sdk/runs.ts";
import { defineCommand } from "../parsing/command.ts";
import { describeMix, handoutFor } from "../plants/handout.ts";
import { SEAL_OPTIONS } from "../plants/options.ts";
import { connect } from "../project/connect.ts";
import { verifiableLink } from "../project/pinned-keys.ts";
import { collectProvenance } from "../project/provenance.ts";

const { plants, items, checker, ...settings } = SEAL_OPTIONS;

export default defineCommand({
  usage: "(--good FILE | --plants FILE) [--items FILE] --checker NAME --out FILE",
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
    const { out, checker, withhold } = options;
    const client = await connect(ui);
    await checkOutput("out", out, [options.plants, options.good, options.items]);
    const provenance = await collectProvenance(options);
    const handout = await handoutFor(
      { ...options, format: options.format ?? formatOfPath(out) },
      ui,
    );
    const started = await startRun(client, handout, { checker, withhold, provenance });
    const { run, url, reusedIn } = started.sealed as SealedRun;
    for (const warning of started.warnings) ui.warn(warning);
    try {
      await saveRunSecrets(run, started.secrets);
      await writeTextFile(out, handout.handoutText);
    } catch (error) {
      ui.note(`${run} was sealed, but has no handout. To end it: catchproof close ${run}`);
      throw error;
    }

    const { plan } = handout;
    const warnings = [...handout.warnings, ...started.warnings];
    const total = plan.manifest.itemIds.length;
    const planted = plan.manifest.plants.length;
    const lines = [
      `Sealed ${describeMix(handout)}.`,
      ...(reusedIn
        ? [
            `${plural(reusedIn, "earlier run")} used some of the same plant ids. The report says so.`,
          ]
        : []),
      "",
      `Next, have the grader write an id and a ${plan.pair ? "winner" : "score"} for each item of ${shellWord(out)}, and send them:`,
      `  catchproof submit ${run} SCORES_FILE`,
      ...(options.withhold
        ? ["The plan is only on this machine. Afterwards, reveal it:", `  catchproof close ${run}`]
        : []),
      "",
      `Run:    ${run}`,
      `Report: ${verifiableLink(url)}`,
    ];
    return {
      json: { run, url, handout: out, total, plants: planted, reusedIn, warnings },
      text: lines.join("\n"),
    };
  },
});
