import { join } from "node:path";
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

export function cargoTest(project: Project): Adapter | null {
  const manifest = project.read("Cargo.toml");
  if (!manifest) return null;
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
    caches: ["target"],
    // Copies that shared a target folder would run each other's builds.
    env: ({ path }) => ({ CARGO_TARGET_DIR: join(path, "target"), RUST_BACKTRACE: "0" }),
  };
}
