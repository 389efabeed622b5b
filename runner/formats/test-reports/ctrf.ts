import * as z from "zod";
import { validate } from "../../../core/json/validate.ts";
import { plural } from "../../../core/text/format.ts";
import { type Findings, type FoundTest, noFindings, withoutColour } from "./assemble.ts";
import { describeFailure } from "./failure-kind.ts";

const ctrfTest = z.object({
  name: z.string(),
  status: z.enum(["passed", "failed", "skipped", "pending", "other"]),
  rawStatus: z.string().nullish(),
  /** A string in reports from before version 1. */
  suite: z.union([z.string(), z.array(z.string())]).nullish(),
  filePath: z.string().nullish(),
  browser: z.string().nullish(),
  message: z.string().nullish(),
  trace: z.string().nullish(),
  flaky: z.boolean().nullish(),
  retries: z.int().min(0).nullish(),
  retryAttempts: z.array(z.object({ status: z.string() })).nullish(),
});

const ctrfReport = z.object({
  results: z.object({
    summary: z.object({ tests: z.number().nullish(), failed: z.number().nullish() }).nullish(),
    tests: z.array(ctrfTest),
  }),
});

export function readCtrf(document: unknown, name: string): Findings {
  const { summary, tests } = validate(ctrfReport, document, `${name}: report`).results;
  const found = { ...noFindings(), tests: tests.map(readTest) };
  if ((summary?.tests ?? 0) > tests.length) {
    const announced = plural(summary?.tests ?? 0, "test");
    found.incomplete.push(`The summary announces ${announced}, and ${tests.length} are listed.`);
  }
  if (summary?.failed && !found.tests.some(({ failure, flaky }) => failure || flaky)) {
    const announced = plural(summary.failed, "failure");
    found.incomplete.push(`The summary announces ${announced}, and none is listed.`);
  }
  const unfinished = found.tests.filter(({ status }) => status === "unfinished").length;
  if (unfinished > 0) found.incomplete.push(`The run interrupted ${plural(unfinished, "test")}.`);
  const vague = tests.filter(
    ({ status }, index) => status === "other" && found.tests[index]?.status === "skipped",
  ).length;
  if (vague > 0) {
    found.notes.push(`${plural(vague, "test")} with the status "other" counted as skipped.`);
  }
  return found;
}

function readTest(test: z.output<typeof ctrfTest>): FoundTest {
  const { name, status, filePath, browser } = test;
  const suites = [test.suite ?? []].flat();
  const fileName = filePath?.split(/[\\/]/).at(-1);
  const file = fileName && !suites.some((suite) => suite.includes(fileName)) ? filePath : "";
  const attempts = test.retryAttempts ?? [];
  const failedBefore = attempts.some((attempt) => attempt.status === "failed");
  const common = {
    path: [browser ? `[${browser}]` : "", file ?? "", ...suites, name],
    file: filePath,
    retries: test.retries ?? attempts.length,
    flaky: Boolean(test.flaky) || (status === "passed" && failedBefore),
  };
  if (status === "passed") return { ...common, status };

  const raw = test.rawStatus ?? "";
  if (/^(?:interrupted|cancell?ed|aborted|running)$/i.test(raw)) {
    return { ...common, status: "unfinished" };
  }
  const timedOut = /^timed?[-_ ]?out$/i.test(raw);
  const errored = /^(?:error(?:ed)?|broken)$/i.test(raw);
  if (status !== "failed" && !timedOut && !errored) return { ...common, status: "skipped" };
  const failure = describeFailure(name, {
    message: withoutColour(test.message ?? ""),
    trace: withoutColour(test.trace ?? ""),
  });
  if (timedOut) failure.kind = "timeout";
  else if (errored && failure.kind === "unknown") failure.kind = "error";
  return { ...common, status: errored ? "errored" : "failed", failure };
}
