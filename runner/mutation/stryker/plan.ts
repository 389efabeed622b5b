import { readFile, realpath } from "node:fs/promises";
import { option, ValidationError } from "../../../core/errors.ts";
import { nameSome, plural, quote } from "../../../core/text/format.ts";
import type { MutationPlanFileInput } from "../../../schemas/mutation-plan-file.ts";
import { readTextFile } from "../../files/text.ts";
import { parseReportJson } from "../../formats/json.ts";
import {
  readStryker,
  type StrykerMutant,
  type StrykerReport,
  statusOf,
} from "../../formats/mutation-reports/stryker.ts";
import type { TestReport } from "../../formats/test-reports/test-report.ts";
import { confine } from "../../process/paths.ts";
import { runTests } from "../../process/run-tests.ts";
import { takeSnapshot } from "../../process/snapshot.ts";
import { caseIdAt, type TextEdit } from "../text-edit.ts";
import { editMaker } from "./edit.ts";
import { DEFAULT_REPORT, type NamedTest, runnerOf, testFinder } from "./runners.ts";

export interface StrykerPlanOptions {
  /** The folder in which Stryker ran. */
  root: string;
  /** Runs all tests and writes `report`. Filters are appended to it. Vitest needs none. */
  command?: readonly string[] | undefined;
  report?: string | undefined;
  carry?: string[] | undefined;
  timeoutSeconds?: number | undefined;
  signal?: AbortSignal;
}

export interface StrykerPlan {
  plan: MutationPlanFileInput;
  /** Says, for people, why each mutant counted in `plan.leftOut` is missing. */
  notes: string[];
}

interface Mutant {
  path: string;
  mutant: StrykerMutant;
  edit: TextEdit;
  /** None for a survivor, or if the report names none. */
  killers: NamedTest[];
}

/**
 * Turns a StrykerJS report into a plan. A kill runs only the tests said to kill it. A survivor, or
 * a kill whose test cannot be found, runs them all. The tests run once here, in a disposable copy, to learn their ids.
 *
 * @example
 * ```js
 * import { planFromStryker } from "catchproof/node";
 *
 * // A project with Vitest needs no command. This one stands in for it, and lists one test.
 * const listing = "ok - test/shipping.test.js > shipping > is free on a large order\n1..1";
 * const root = "docs/examples/stryker";
 * const options = { root, command: ["echo", listing], report: "-" };
 * const { plan, notes } = await planFromStryker(`${root}/mutation.json`, options);
 * console.log(plan.cases.length, notes);
 * ```
 */
export async function planFromStryker(
  reportPath: string,
  options: StrykerPlanOptions,
): Promise<StrykerPlan> {
  const document = parseReportJson(await readTextFile(reportPath), reportPath);
  const stryker = readStryker(document, reportPath);
  const runner = runnerOf(stryker.config, reportPath);
  const command = options.command?.length ? options.command : runner.command;
  if (!command || (command !== runner.command && !options.report)) {
    throw new ValidationError(
      `Give the test command, and with ${option("report")} the JUnit, TAP or CTRF file that it writes.`,
    );
  }
  const report = command === runner.command ? DEFAULT_REPORT : (options.report as string);

  const omitted = new Map<string, number>();
  const omit = (why: string): void => void omitted.set(why, (omitted.get(why) ?? 0) + 1);
  const describeOmitted = (): string[] =>
    [...omitted].map(([why, count]) => `Left out ${plural(count, "mutant")} ${why}.`);
  const nothingToProve = (): Error =>
    new ValidationError([`${reportPath} has no mutant to run.`, ...describeOmitted()].join(" "));

  const mutants = await mutantsOf(stryker, await realpath(options.root), omit);
  if (mutants.length === 0) throw nothingToProve();
  const { tests, ambiguousIds } = await listTests(command, report, options);
  const findTest = testFinder(tests);
  const ambiguous = new Set(ambiguousIds);

  const cases = new Map<string, MutationPlanFileInput["cases"][number]>();
  for (const { path, mutant, edit, killers } of mutants) {
    const ids = [...new Set(killers.map((killer) => findTest(killer)?.id))];
    const failures = ids.filter((id): id is string => id !== undefined && !ambiguous.has(id));
    const id = caseId(path, mutant);
    // With its killer gone, a mutant may well survive now.
    const isNamed = ids.length > 0 && failures.length === ids.length;
    if (cases.has(id)) omit("that the report lists twice");
    else {
      cases.set(id, {
        id,
        description: `${mutant.mutatorName ?? "Mutant"} at ${path}:${mutant.location?.start?.line} becomes ${quote(mutant.replacement ?? "", 60)}`,
        edits: [{ path, ...edit, line: mutant.location?.start?.line }],
        test: [...command, ...(isNamed ? runner.only(killers) : [])],
        expect: isNamed
          ? { failures, exitCode: runner.exitCode(failures.length) }
          : { kind: "any-test" },
      });
    }
  }
  if (cases.size === 0) throw nothingToProve();
  const { carry, timeoutSeconds } = options;
  const leftOut = [...omitted.values()].reduce((sum, count) => sum + count, 0);
  const settings = { ...(carry && { carry }), ...(timeoutSeconds && { timeoutSeconds }) };
  return {
    // Stryker has run the baseline once already.
    plan: { report, ...settings, baselineRuns: 1, leftOut, cases: [...cases.values()] },
    notes: describeOmitted(),
  };
}

/** A mutant that no test reached, or whose kill the report itself contradicts, is run as a survivor. */
const RUN_AGAIN = new Set(["Killed", "Survived", "NoCoverage", "Pending"]);

async function mutantsOf(
  { files, tests, projectRoot }: StrykerReport,
  root: string,
  omit: (why: string) => void,
): Promise<Mutant[]> {
  const prefix = `${projectRoot?.replaceAll("\\", "/")}/`;
  const local = (path: string): string => {
    const slashed = path.replaceAll("\\", "/");
    return slashed.startsWith(prefix) ? slashed.slice(prefix.length) : slashed;
  };
  const mutants: Mutant[] = [];
  const changed: string[] = [];
  for (const file of files) {
    const path = local(file.path);
    const wanted = file.mutants.filter(({ status }) => RUN_AGAIN.has(status));
    for (const { status } of file.mutants) {
      if (!RUN_AGAIN.has(status)) omit(`with the status ${quote(status)}`);
    }
    if (wanted.length === 0) continue;
    const source = await readFile(confine(root, path), "utf8").catch(() => null);
    if (source === null || comparable(source) !== comparable(file.source ?? "")) {
      changed.push(path);
      continue;
    }
    // Stryker's columns count a byte order mark only if its copy of the source has one.
    const mark = file.source?.startsWith("\ufeff") ? "\ufeff" : "";
    const editOf = editMaker(mark + source.replace(/^\ufeff/, ""));
    for (const mutant of wanted.toSorted(byPlace)) {
      const edit = editOf(mutant);
      const named = (mutant.killedBy ?? []).flatMap((id) => tests.get(String(id)) ?? []);
      if (!edit) omit("whose change the report does not give");
      else if (statusOf(mutant) !== "Killed") mutants.push({ path, mutant, edit, killers: [] });
      else {
        const killers = named.map(({ file, name }) => ({ file: local(file), name }));
        mutants.push({ path, mutant, edit, killers });
      }
    }
  }
  if (changed.length > 0) {
    throw new ValidationError(
      `${nameSome(changed)} changed since the report was written, or cannot be found from here. Run Stryker again, and run this in the same folder.`,
    );
  }
  return mutants.sort((a, b) => Math.sign(a.killers.length) - Math.sign(b.killers.length));
}

const comparable = (source: string): string => source.replace(/^\ufeff|\r(?=\n)/g, "");

/** Stryker's order and ids change between runs. */
const byPlace = (a: StrykerMutant, b: StrykerMutant): number =>
  (a.location?.start?.line ?? 0) - (b.location?.start?.line ?? 0) ||
  (a.location?.start?.column ?? 0) - (b.location?.start?.column ?? 0) ||
  Number((a.replacement ?? "") > (b.replacement ?? "")) -
    Number((a.replacement ?? "") < (b.replacement ?? ""));

function caseId(path: string, { location, mutatorName, replacement }: StrykerMutant): string {
  const span = [location?.start, location?.end].map((place) => [place?.line, place?.column]);
  return caseIdAt(path, location?.start?.line, [span, mutatorName, replacement]);
}

async function listTests(
  command: readonly string[],
  report: string,
  { root, carry, signal, timeoutSeconds = 300 }: StrykerPlanOptions,
): Promise<TestReport> {
  const snapshot = await takeSnapshot({ root, carry, signal });
  try {
    const { directory, env } = await snapshot.checkout();
    const run = await runTests(command, { cwd: directory, env, report, signal, timeoutSeconds });
    signal?.throwIfAborted();
    if (run.report?.complete) return run.report;
    const problem = run.reportProblem ?? run.report.incomplete.join(" ");
    throw new ValidationError(
      `Cannot list the tests with \`${command.join(" ")}\` in a copy of this folder, which must hold its own dependencies. ${problem}\n${run.log.slice(-2000)}`.trim(),
    );
  } finally {
    await snapshot.dispose();
  }
}
