import { ValidationError } from "../../core/errors.ts";
import type { JudgeLog } from "./eval-tools/judge-log.ts";
import { readJudgeLog } from "./eval-tools/judge-output.ts";
import type { MutationAudit } from "./mutation-reports/audit.ts";
import { auditCargoMutants } from "./mutation-reports/cargo-mutants.ts";
import { auditPit } from "./mutation-reports/pit.ts";
import { auditStryker, readStryker } from "./mutation-reports/stryker.ts";
import { recognise } from "./recognise.ts";
import { parseTestReport } from "./test-reports/read-tests.ts";
import { isTestFormat, type TestReport } from "./test-reports/test-report.ts";
import { parseXml } from "./xml.ts";

export type AnyReport =
  | { kind: "tests"; report: TestReport }
  | { kind: "mutants"; audit: MutationAudit }
  | { kind: "judge"; log: JudgeLog };

export async function parseAnyReport(
  text: string,
  name: string,
  root?: string,
): Promise<AnyReport> {
  if (text.trim() === "") throw new ValidationError(`${name} is empty.`);
  if (/^\s*<(?:!doctype )?html/i.test(text)) {
    throw new ValidationError(`${name} is a web page. Ask the tool for its JSON or XML report.`);
  }
  const found = recognise(text, name);
  const { format, document = {} } = found ?? {};
  if (isTestFormat(format)) {
    return { kind: "tests", report: parseTestReport(text, name, { format, root }) };
  }
  if (format === "pit") return { kind: "mutants", audit: auditPit(parseXml(text, name), name) };
  if (format === "stryker")
    return { kind: "mutants", audit: auditStryker(readStryker(document, name)) };
  if (format === "cargo-mutants")
    return { kind: "mutants", audit: auditCargoMutants(document, name) };
  const log = readJudgeLog(found, name);
  if (log) return { kind: "judge", log };
  throw new ValidationError(
    `${name} is not a known report. Catchproof reads JUnit XML, TAP, CTRF, go test -json, cargo test, Stryker JSON, PIT XML, cargo-mutants' outcomes.json, and the results of promptfoo, Inspect and DeepEval.`,
  );
}
