import * as z from "zod";
import { ValidationError } from "../../../core/errors.ts";
import { formatPath, validate } from "../../../core/json/validate.ts";
import { plural } from "../../../core/text/format.ts";
import { anyObject, isObject, type JsonObject } from "../json.ts";
import { describeFailure, isBreakdown } from "../test-reports/failure-kind.ts";
import { auditMutants, type MutationAudit, type StatusTable } from "./audit.ts";

/** Old Stryker.NET reports use numbers. */
const localId = z.union([z.string(), z.number()]);

type Position = { line: number; column: number } | null;

export interface StrykerMutant {
  status: string;
  mutatorName?: string | null;
  statusReason?: string | null;
  replacement?: string | null;
  location?: { start?: Position; end?: Position } | null;
  killedBy?: (string | number)[] | null;
  testsCompleted?: unknown;
}

const absent = (value: unknown): boolean => value === undefined || value === null;
const isText = (value: unknown): boolean => absent(value) || typeof value === "string";
const isPosition = (value: unknown): boolean =>
  absent(value) ||
  (isObject(value) && Number.isInteger(value.line) && Number.isInteger(value.column));

/** Names the first field that is wrong. By hand, since a schema would double an audit's time. */
function faultOf(mutant: unknown): string | null {
  if (!isObject(mutant) || typeof mutant.status !== "string") return "status";
  const { location: place, killedBy } = mutant;
  if (!isText(mutant.mutatorName)) return "mutatorName";
  if (!isText(mutant.statusReason)) return "statusReason";
  if (!isText(mutant.replacement)) return "replacement";
  const placed = isObject(place) && isPosition(place.start) && isPosition(place.end);
  if (!placed && !absent(place)) return "location";
  const listed = Array.isArray(killedBy) && killedBy.every((id) => typeof id !== "object");
  return listed || absent(killedBy) ? null : "killedBy";
}

export interface StrykerFile {
  path: string;
  source?: string | null | undefined;
  mutants: StrykerMutant[];
}

const mutatedFile = z.object({
  source: z.string().nullish(),
  mutants: z.custom<unknown[]>(Array.isArray, "expected a list"),
});

function readFile(path: string, value: unknown, name: string): StrykerFile {
  const where = formatPath(`${name}: files`, [path]);
  const { source, mutants } = validate(mutatedFile, value, where);
  const wrong = mutants.findIndex(faultOf);
  if (wrong >= 0) {
    throw new ValidationError(
      `${where}.mutants[${wrong}] has no valid ${faultOf(mutants[wrong])}.`,
    );
  }
  return { path, source, mutants: mutants as StrykerMutant[] };
}

const testFile = z.object({ tests: z.array(z.object({ id: localId, name: z.string() })) });

const report = z.object({
  files: anyObject,
  testFiles: anyObject.nullish(),
  projectRoot: z.string().nullish(),
  config: anyObject.nullish(),
});

export interface StrykerReport {
  files: StrykerFile[];
  /** By the report's own test id. `file` is empty when the runner does not say. */
  tests: Map<string, { file: string; name: string }>;
  projectRoot: string | null;
  config: JsonObject;
}

export function readStryker(document: unknown, name: string): StrykerReport {
  const { files, testFiles, projectRoot, config } = validate(report, document, `${name}: report`);
  const tests: StrykerReport["tests"] = new Map();
  for (const [file, value] of Object.entries(testFiles ?? {})) {
    for (const test of validate(testFile, value, formatPath(`${name}: testFiles`, [file])).tests) {
      tests.set(String(test.id), { file, name: test.name });
    }
  }
  return {
    files: Object.entries(files).map(([path, value]) => readFile(path, value, name)),
    tests,
    projectRoot: projectRoot ?? null,
    config: config ?? {},
  };
}

const STATUSES: StatusTable = new Map([
  ["Killed", ["killed", "caught"]],
  ["Timeout", ["timedOut", "caught"]],
  ["Survived", ["survived", "missed"]],
  ["NoCoverage", ["uncovered", "missed"]],
  ["Killed by a time limit", ["timedOut", "caught"]],
  ["Killed outside a test", ["errored", "caught"]],
  ["Survived no test", ["uncovered", "missed"]],
  ["CompileError", ["notBuilt", "left out"]],
  ["BuildError", ["notBuilt", "left out"]],
  ["RuntimeError", ["errored", "left out"]],
  ["Pending", ["pending", "left out"]],
  ["Ignored", ["ignored", "left out"]],
  ["Skipped", ["ignored", "left out"]],
]);

/** Stryker's status, unless the mutant's other fields contradict it. */
export function statusOf({
  status,
  statusReason,
  testsCompleted,
  killedBy,
}: StrykerMutant): string {
  if (status === "Survived" && testsCompleted === 0) return "Survived no test";
  if (status !== "Killed") return status;
  // Most kills are assertions, and a large report is read much faster without them.
  const suspect = statusReason && /time|hook|fail/i.test(statusReason.slice(0, 80));
  const kind = suspect ? describeFailure("", { message: statusReason }).kind : "unknown";
  if (kind === "timeout") return "Killed by a time limit";
  const noTest = testsCompleted === 0 && !killedBy?.length;
  return noTest || isBreakdown(kind) ? "Killed outside a test" : status;
}

/** Kills are counted and never listed. */
const KILLED = { status: "Killed", file: "", line: null, mutator: "", detail: "" };

export function auditStryker({ files }: StrykerReport): MutationAudit {
  const found = [];
  let unnamed = 0;
  for (const { path, mutants } of files) {
    for (const mutant of mutants) {
      const { location, mutatorName, replacement, statusReason, killedBy } = mutant;
      const status = statusOf(mutant);
      if (status === "Killed") {
        if (!killedBy?.length) unnamed++;
        found.push(KILLED);
        continue;
      }
      const reason = statusReason ? ` (${statusReason.slice(0, 200)})` : "";
      found.push({
        status,
        file: path,
        line: location?.start?.line ?? null,
        mutator: mutatorName ?? "",
        detail: (replacement ?? "").slice(0, 200) + reason,
      });
    }
  }
  const notes = unnamed > 0 ? [`${plural(unnamed, "kill names", "kills name")} no test.`] : [];
  return auditMutants({ format: "stryker", statuses: STATUSES, mutants: found, notes });
}
