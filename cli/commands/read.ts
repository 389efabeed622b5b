import { parseAnyReport } from "../../runner/formats/read-report.ts";
import { readReportText } from "../../runner/formats/report-file.ts";
import { showAudit, showJudgeLog, showTests } from "../output/tool-report.ts";
import { defineCommand } from "../parsing/command.ts";
import { JUDGE_OPTIONS, resultChoices } from "../plants/options.ts";

export default defineCommand({
  usage: "FILE",
  description:
    "Shows what was understood of another tool's report: tests (JUnit XML, TAP, CTRF, go test -json, cargo test), mutants (Stryker, PIT, cargo-mutants) or a judge's output (promptfoo, Inspect, DeepEval). It needs no project and gives no verdict.",
  args: ["FILE"],
  options: {
    all: { type: "boolean", help: "list every test id, mutant or score" },
    ...JUDGE_OPTIONS,
  },
  examples: [
    "catchproof read junit.xml --all",
    "catchproof read reports/mutation/mutation.json",
    "catchproof read results.json --assertion llm-rubric",
  ],
  async run({ args: [file], options }) {
    const read = await parseAnyReport(await readReportText(file), file, process.cwd());
    if (read.kind === "tests") return showTests(read.report, options.all);
    if (read.kind === "mutants") return showAudit(read.audit, file, options.all);
    return showJudgeLog(read.log, file, resultChoices(options), options.all);
  },
});
