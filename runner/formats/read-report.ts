import { ValidationError } from "../../core/errors.ts";
import { isObject, parseReportJson } from "./json.ts";
import type { JudgeLog } from "./judges/judge-log.ts";
import type { MutationAudit } from "./mutants/audit.ts";
import { sniffSyntax } from "./sniff.ts";
import { assembleReport } from "./tests/assemble.ts";
import type { TestReport } from "./tests/test-report.ts";

export type AnyReport =
  | { kind: "tests"; report: TestReport }
  | { kind: "mutants"; audit: MutationAudit }
  | { kind: "judge"; log: JudgeLog };

const KNOWN =
  "Catchproof reads JUnit XML, TAP, CTRF, go test -json, Stryker JSON, PIT XML, cargo-mutants' outcomes.json, promptfoo results and Inspect JSON logs.";

/** Recognises any report by its content, and loads only the parser that it needs. */
export async function parseAnyReport(
  text: string,
  name: string,
  root?: string,
): Promise<AnyReport> {
  if (text.trim() === "") throw new ValidationError(`${name} is empty.`);
  if (/^\s*<(?:!doctype )?html/i.test(text)) {
    throw new ValidationError(`${name} is a web page. Ask the tool for its JSON or XML report.`);
  }
  const syntax = sniffSyntax(text);
  if (syntax === "xml") return parseXmlReport(text, name, root);
  if (syntax === "json") return parseJsonReport(text, name, root);
  if (syntax === null) throw new ValidationError(`${name} is not a known report. ${KNOWN}`);
  const found =
    syntax === "tap"
      ? (await import("./tests/tap.ts")).readTap(text, name)
      : (await import("./tests/go-test.ts")).readGoTest(text, name);
  return { kind: "tests", report: assembleReport(syntax, found, root) };
}

async function parseXmlReport(text: string, name: string, root?: string): Promise<AnyReport> {
  const element = (await import("./xml.ts")).parseXml(text, name);
  if (element.name === "mutations") {
    return { kind: "mutants", audit: (await import("./mutants/pit.ts")).auditPit(element, name) };
  }
  const found = (await import("./tests/junit.ts")).readJunit(element, name);
  return { kind: "tests", report: assembleReport("junit", found, root) };
}

async function parseJsonReport(text: string, name: string, root?: string): Promise<AnyReport> {
  const judges = (): Promise<typeof import("./judges/judge-output.ts")> =>
    import("./judges/judge-output.ts");
  let document: unknown;
  try {
    document = parseReportJson(text, name);
  } catch (error) {
    // promptfoo may write one result a line.
    const log = (await judges()).parseJudgeLog(text, name);
    if (log) return { kind: "judge", log };
    throw error;
  }
  const top = isObject(document) ? document : {};
  if ("schemaVersion" in top && "files" in top) {
    const { auditStryker, readStryker } = await import("./mutants/stryker.ts");
    return { kind: "mutants", audit: auditStryker(readStryker(top, name)) };
  }
  if (Array.isArray(top.outcomes)) {
    const { auditCargoMutants } = await import("./mutants/cargo-mutants.ts");
    return { kind: "mutants", audit: auditCargoMutants(top, name) };
  }
  if (top.reportFormat === "CTRF" || (isObject(top.results) && "tests" in top.results)) {
    const found = (await import("./tests/ctrf.ts")).readCtrf(top, name);
    return { kind: "tests", report: assembleReport("ctrf", found, root) };
  }
  const log = (await judges()).parseJudgeLog(text, name);
  if (log) return { kind: "judge", log };
  throw new ValidationError(`${name} is JSON, but not a known report. ${KNOWN}`);
}
