import { join } from "node:path";
import { globSync } from "tinyglobby";
import { ranNoTest } from "../formats/test-reports/libtest.ts";
import { BOTH_OUTPUTS } from "../process/run-tests.ts";
import { type Adapter, type Project, unique } from "./adapter.ts";

/** The flags for the target that holds a file, or null where only Cargo can tell. */
function targetOf(file: string, project: Project): string | null {
  const name = /^tests\/([^/]+?)(?:\.rs|\/main\.rs)$/.exec(file)?.[1];
  const manifest = project.read("Cargo.toml");
  if (name) return /^\[\[test\]\]|^autotests/m.test(manifest) ? null : `--test=${name}`;
  const onlyLibrary =
    project.has("src/lib.rs") && !["src/main.rs", "src/bin"].some((path) => project.has(path));
  return file.startsWith("src/") && onlyLibrary ? "--lib" : null;
}

/** Programs with `harness = false`, which may list no tests. They speak through the exit code. */
function ownHarnesses(project: Project): string[] {
  const ignore = ["**/target/**", "**/node_modules/**"];
  return globSync("**/Cargo.toml", { cwd: project.path, ignore })
    .flatMap((manifest) => project.read(manifest).split(/^\[/m))
    .filter((table) => /^harness\s*=\s*false/m.test(table))
    .flatMap((table) => /^name\s*=\s*["'](.+?)["']/m.exec(table)?.[1]?.replaceAll("-", "_") ?? []);
}

const DENIES =
  /(?:^|[\s"'])(?:-D|--deny)|\b(?:deny|forbid)\((?:warnings|unused|dead_code)|^(?:warnings|unused\w*|dead_code) ?=.*"(?:deny|forbid)"/m;

/**
 * Many a mutant leaves something unused. Other flags mean a new build, so they are set only where
 * lints stop it.
 */
export function withLintsCapped(
  project: Project,
  { RUSTFLAGS }: NodeJS.ProcessEnv,
): NodeJS.ProcessEnv {
  const files = ["Cargo.toml", ".cargo/config.toml", "src/lib.rs", "src/main.rs"];
  const settings = [RUSTFLAGS, ...files.map((file) => project.read(file))];
  if (!DENIES.test(settings.join("\n"))) return {};
  const cap = "--cap-lints=warn";
  return RUSTFLAGS === undefined
    ? { CARGO_BUILD_RUSTFLAGS: cap }
    : { RUSTFLAGS: `${RUSTFLAGS} ${cap}` };
}

export function cargoTest(project: Project): Adapter | null {
  const manifest = project.read("Cargo.toml");
  if (!manifest) return null;
  const expected = ownHarnesses(project).map(ranNoTest);
  return {
    name: "cargo test",
    report: BOTH_OUTPUTS,
    command(files) {
      const targets = unique(files.map((file) => targetOf(file, project)));
      const command = ["cargo", "test", "--no-fail-fast"];
      if (files.length > 0 && targets.every((target) => target !== null))
        return [...command, ...targets];
      return [
        ...command,
        ...(/^\[workspace\]/m.test(manifest) ? ["--workspace"] : []),
        ...(files.length > 0 ? ["--tests"] : []),
      ];
    },
    tidy(report) {
      const incomplete = report.incomplete.filter((problem) => !expected.includes(problem));
      return { ...report, incomplete, complete: incomplete.length === 0 };
    },
    caches: ["target"],
    // Copies that shared a target folder would run each other's builds.
    env: ({ path }) => ({ CARGO_TARGET_DIR: join(path, "target"), RUST_BACKTRACE: "0" }),
  };
}
