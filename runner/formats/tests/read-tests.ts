import { ValidationError } from "../../../core/errors.ts";
import { readTextFile } from "../../files/text.ts";
import { parseReportJson } from "../json.ts";
import { type Syntax, sniffSyntax } from "../sniff.ts";
import { parseXml } from "../xml.ts";
import { assembleReport, type Findings } from "./assemble.ts";
import { readCtrf } from "./ctrf.ts";
import { readGoTest } from "./go-test.ts";
import { readJunit } from "./junit.ts";
import { readTap } from "./tap.ts";
import type { TestFormat, TestReport, TestReportOptions } from "./test-report.ts";

const READERS: Record<TestFormat, (text: string, name: string) => Findings> = {
  junit: (text, name) => readJunit(parseXml(text, name), name),
  tap: readTap,
  ctrf: (text, name) => readCtrf(parseReportJson(text, name), name),
  "go-test": readGoTest,
};

const FORMAT_OF: Record<Syntax, TestFormat> = {
  xml: "junit",
  json: "ctrf",
  tap: "tap",
  "go-test": "go-test",
};

/**
 * Reads JUnit XML, TAP, CTRF or `go test -json`. `name` is what messages call the text.
 * Throws ValidationError for what it cannot understand; check `complete` on what it returns.
 */
export function parseTestReport(
  text: string,
  name: string,
  options: TestReportOptions = {},
): TestReport {
  if (text.trim() === "") throw new ValidationError(`${name} is empty.`);
  const syntax = options.format ? null : sniffSyntax(text);
  const format = options.format ?? (syntax && FORMAT_OF[syntax]);
  if (!format) {
    throw new ValidationError(
      `${name} is not JUnit XML, TAP, CTRF or the output of go test -json.`,
    );
  }
  return assembleReport(format, READERS[format](text.replace(/^\ufeff/, ""), name), options.root);
}

export async function readTestReport(
  path: string,
  options?: TestReportOptions,
): Promise<TestReport> {
  return parseTestReport(await readTextFile(path), path, options);
}
