import { ValidationError } from "../../../core/errors.ts";
import { readTextFile } from "../../files/text.ts";
import { parseReportJson } from "../json.ts";
import { recognise } from "../recognise.ts";
import { parseXml } from "../xml.ts";
import { assembleReport, type Findings } from "./assemble.ts";
import { readCtrf } from "./ctrf.ts";
import { readGoTest } from "./go-test.ts";
import { readJunit } from "./junit.ts";
import { readLibtest } from "./libtest.ts";
import { readTap } from "./tap.ts";
import {
  isTestFormat,
  type TestFormat,
  type TestReport,
  type TestReportOptions,
} from "./test-report.ts";

const READERS: Record<TestFormat, (text: string, name: string) => Findings> = {
  junit: (text, name) => readJunit(parseXml(text, name), name),
  tap: readTap,
  ctrf: (text, name) => readCtrf(parseReportJson(text, name), name),
  "go-test": readGoTest,
  libtest: readLibtest,
};

/**
 * Reads JUnit XML, TAP, CTRF, `go test -json` or `cargo test`. `name` is what messages call the text.
 * Throws ValidationError for what it cannot understand; check `complete` on what it returns.
 *
 * @example
 * ```js
 * import { parseTestReport } from "catchproof/node";
 *
 * const { complete, tests } = parseTestReport("1..2\nok 1 - adds\nnot ok 2 - rounds\n", "output");
 * console.log(complete, tests.map(({ id, status }) => [id, status]));
 * ```
 */
export function parseTestReport(
  text: string,
  name: string,
  options: TestReportOptions = {},
): TestReport {
  if (text.trim() === "") throw new ValidationError(`${name} is empty.`);
  const format = options.format ?? recognise(text, name)?.format;
  if (!isTestFormat(format)) {
    throw new ValidationError(
      `${name} is not JUnit XML, TAP, CTRF, or the output of go test -json or cargo test.`,
    );
  }
  return assembleReport(format, READERS[format](text.replace(/^\ufeff/, ""), name), options.root);
}

/**
 * Reads a test report from a file, as `parseTestReport` does.
 *
 * @example
 * ```js
 * import { writeFile } from "node:fs/promises";
 * import { readTestReport } from "catchproof/node";
 *
 * await writeFile("junit.xml", '<testsuite name="cart"><testcase name="adds"/></testsuite>');
 * console.log((await readTestReport("junit.xml")).tests[0].id); // cart > adds
 * ```
 */
export async function readTestReport(
  path: string,
  options?: TestReportOptions,
): Promise<TestReport> {
  return parseTestReport(await readTextFile(path), path, options);
}
