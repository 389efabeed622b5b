import type { JudgeFormat } from "./eval-tools/judge-log.ts";
import { isObject, type JsonObject, parseReportValues } from "./json.ts";

/** A report's format, with its content if that had to be parsed to tell. */
export type Recognised =
  | { format: "junit" | "pit" | "tap" | "go-test" | "libtest"; document?: undefined }
  | { format: "ctrf" | "stryker" | "cargo-mutants" | JudgeFormat; document: JsonObject };

const JSON_START = /^(?:\{\s*(?:["}]|$)|\[\s*(?:[[{"\]]|$))/;
const GO_EVENT = /^\{[^\n]{0,2000}?"Action": ?"[a-z-]+"/m;
const GO_START = /^\{ ?"(?:Time|Action|ImportPath|Package)"/;
const TAP_LINE = /^(?:TAP version \d+|1\.\.\d+|(?:not )?ok(?: |\r?$)|Bail out!)/m;
const LIBTEST_LINE = /^(?:running \d+ tests?\r?$|error: could not compile `)/m;

/** Tells every format by its content. Line formats may follow other output. */
export function recognise(text: string, name: string): Recognised | null {
  const content = text.trimStart();
  const head = content.slice(0, 1 << 20);
  if (/^<[?!A-Za-z]/.test(head)) {
    return { format: /<([A-Za-z][^\s/>]*)/.exec(head)?.[1] === "mutations" ? "pit" : "junit" };
  }
  if (JSON_START.test(head)) {
    const [first = ""] = head.split("\n", 1);
    if (GO_START.test(first) && GO_EVENT.test(first)) return { format: "go-test" };
    // A test that logs an object before any result must not make its TAP look like JSON.
    return TAP_LINE.test(head) ? { format: "tap" } : recogniseJson(parseReportValues(text, name));
  }
  if (GO_EVENT.test(head) || /^FAIL\t\S+ \[\w+ failed\]/m.test(head)) return { format: "go-test" };
  if (LIBTEST_LINE.test(content) && !/^TAP version/m.test(head)) return { format: "libtest" };
  return TAP_LINE.test(content) ? { format: "tap" } : null;
}

const isPromptfooRow = (value: unknown): boolean =>
  isObject(value) && "success" in value && ("gradingResult" in value || "testIdx" in value);

function recogniseJson(values: unknown[]): Recognised | null {
  const [document] = values;
  if (isPromptfooRow(document)) return { format: "promptfoo", document: { results: values } };
  if (values.length > 1 || !isObject(document)) return null;
  const { results, testRunData: run = document } = document;
  if ("schemaVersion" in document && "files" in document) return { format: "stryker", document };
  if (Array.isArray(document.outcomes)) return { format: "cargo-mutants", document };
  if (document.reportFormat === "CTRF" || (isObject(results) && "tests" in results)) {
    return { format: "ctrf", document };
  }
  if (isObject(document.eval) && "status" in document) return { format: "inspect", document };
  if (isObject(run) && "testCases" in run && "metricsScores" in run) {
    return { format: "deepeval", document: run };
  }
  // promptfoo's Node API gives the summary without the file's wrapping.
  const summary = isObject(results) ? results : document;
  const rows = summary.results;
  return Array.isArray(rows) && ("evalId" in document || isPromptfooRow(rows[0]))
    ? { format: "promptfoo", document: { ...summary, metadata: document.metadata } }
    : null;
}
