import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { TestReport, TestResult } from "../formats/test-reports/test-report.ts";

/** A folder that may hold a project. Paths given to an adapter, and taken from it, are relative to it. */
export class Project {
  readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  has(file: string): boolean {
    return existsSync(join(this.path, file));
  }

  /** A file's text, which is empty if there is no such file. */
  read(file: string): string {
    return this.has(file) ? readFileSync(join(this.path, file), "utf8") : "";
  }
}

/** Which tests to run. With no files, it is the whole suite. */
export interface Selection {
  files?: readonly string[] | undefined;
  /** Narrows a Go run to these tests, since a panic hides those that follow it. */
  only?: readonly TestResult[] | undefined;
}

/** A test runner as one project uses it. */
export interface Adapter {
  name: string;
  /** Where the command leaves its report. Null if there is only an exit code. */
  report: string | null;
  /** The command, with a report asked for and retries off. `files` is empty for the whole suite. */
  command(files: readonly string[], project: Project, only?: readonly TestResult[]): string[];
  /** What `files` must hold to run a test again. By default, the file that the report names. */
  fileOf?(test: TestResult): string | null;
  /** Puts right a report that does not list one result for each test. */
  tidy?: ((report: TestReport) => TestReport) | undefined;
  /** Makes a wrapper fetch its tool. Two copies that did so at once would leave it broken. */
  install?: string[] | undefined;
  /** A step that the project runs before its tests. */
  build?: string[] | undefined;
  /** The steps of the project's test script that run other tests than these. */
  skippedSteps?: string[];
  /** Ignored folders that only make builds quicker. */
  caches?: string[];
  /** An interpreter outside the project, whose editable installs would lead back to the original files. */
  python?: string | undefined;
  env?(project: Project, env: NodeJS.ProcessEnv): NodeJS.ProcessEnv;
}

export const unique = <Item>(items: readonly Item[]): Item[] => [...new Set(items)];
