import * as z from "zod";
import { plural } from "../../core/text.ts";
import { formatPath, validate } from "../../core/validate.ts";
import { auditMutants, type MutationAudit, type StatusTable } from "./audit.ts";
import { isObject, type JsonObject } from "./json.ts";

const position = z.object({ line: z.int(), column: z.int() });
/** Old Stryker.NET reports use numbers. */
const localId = z.union([z.string(), z.number()]);
/** Keyed by file name, which z.record would drop if it were `__proto__`. */
const byFile = z.custom<JsonObject>(isObject, "expected an object");

const mutant = z.object({
  mutatorName: z.string().nullish(),
  status: z.string(),
  statusReason: z.string().nullish(),
  replacement: z.string().nullish(),
  location: z.object({ start: position.nullish(), end: position.nullish() }).nullish(),
  killedBy: z.array(localId).nullish(),
});
export type StrykerMutant = z.output<typeof mutant>;

const mutatedFile = z.object({ source: z.string().nullish(), mutants: z.array(mutant) });
export type StrykerFile = z.output<typeof mutatedFile> & { path: string };

const testFile = z.object({ tests: z.array(z.object({ id: localId, name: z.string() })) });

const report = z.object({
  files: byFile,
  testFiles: byFile.nullish(),
  projectRoot: z.string().nullish(),
  config: byFile.nullish(),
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
    files: Object.entries(files).map(([path, value]) => ({
      path,
      ...validate(mutatedFile, value, formatPath(`${name}: files`, [path])),
    })),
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
  ["CompileError", ["notBuilt", "left out"]],
  ["BuildError", ["notBuilt", "left out"]],
  ["RuntimeError", ["errored", "left out"]],
  ["Pending", ["pending", "left out"]],
  ["Ignored", ["ignored", "left out"]],
  ["Skipped", ["ignored", "left out"]],
]);

export function auditStryker({ files }: StrykerReport): MutationAudit {
  const found = [];
  let unnamed = 0;
  for (const { path, mutants } of files) {
    for (const { status, location, mutatorName, replacement, statusReason, killedBy } of mutants) {
      const killed = status === "Killed";
      if (killed && !killedBy?.length) unnamed++;
      const reason = statusReason && !killed ? ` (${statusReason.slice(0, 200)})` : "";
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
