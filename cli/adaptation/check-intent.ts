import { describeProvenance } from "../../core/kinds/adaptation/provenance.ts";
import { nameSome, plural, quote } from "../../core/text/format.ts";
import { visible } from "../../core/text/visible.ts";
import type { IntentReport } from "../../schemas/adaptation.ts";
import { defineCommand, EXIT } from "../parsing/command.ts";
import { connect } from "../project/connect.ts";

function headline({ outcome, runs, dependent }: IntentReport): string {
  if (runs === 0) return "The project has no closed run of a self-healing test.";
  if (outcome !== "failed") {
    return `In ${plural(runs, "run")}, no claim in use rests on the implementation without a promotion.`;
  }
  const current = dependent.filter((each) => each.current).length;
  return `${plural(current, "claim in use rests", "claims in use rest")} on the implementation without a promotion.`;
}

function describe(report: IntentReport): string[] {
  const { outcome, dependent, unread } = report;
  return [
    `${outcome.toUpperCase()}  ${headline(report)}`,
    ...dependent.flatMap(({ checker, claim, run, current, message }) => [
      `  - ${quote(claim.id)} in ${quote(checker)}${current ? "" : " (no longer in use)"}: ${message}`,
      `    From ${run} it is given as ${describeProvenance(claim.provenance)}.`,
    ]),
    ...(unread.length > 0
      ? [
          `The claims of ${nameSome(unread)} could not be read. If a run was abandoned: catchproof close RUN`,
        ]
      : []),
  ];
}

export const checkIntent = defineCommand({
  usage: "",
  description:
    "Lists the claims in the project's history that rest on the implementation without a promotion. It exits 1 if a test still uses one, and 2 if a run could not be read.",
  options: {},
  async run({ ui }) {
    const report = await (await connect(ui)).adaptation.checkIntent();
    const exitCode = report.outcome === "passed" ? EXIT.ok : EXIT[report.outcome];
    return { json: report, text: describe(report).map(visible).join("\n"), exitCode };
  },
});
