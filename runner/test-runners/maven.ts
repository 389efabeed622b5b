import { posix } from "node:path";
import { ID_SEPARATOR } from "../formats/test-reports/assemble.ts";
import { type Adapter, type Project, unique } from "./adapter.ts";

export const SUREFIRE_REPORTS = "**/target/surefire-reports/TEST-*.xml";

/** Linters and coverage, which say nothing of the tests and may refuse a copy. */
const SKIPPED = ["checkstyle", "spotless.check", "rat", "enforcer", "jacoco"];

export function maven(project: Project): Adapter | null {
  const pom = project.read("pom.xml");
  // A module is built from the top, where its siblings are.
  if (!pom || project.read("../pom.xml").includes(`<module>${posix.basename(project.path)}<`))
    return null;
  const modules = pom.includes("<modules>");
  return {
    name: "Maven",
    report: SUREFIRE_REPORTS,
    install: project.has("mvnw") ? ["./mvnw", "--version"] : undefined,
    command(files) {
      const classes = unique(files.map((file) => posix.parse(file).name));
      return [
        ...[project.has("mvnw") ? "./mvnw" : "mvn", "-B", "-q", "test"],
        "-Dsurefire.rerunFailingTestsCount=0",
        ...SKIPPED.filter(
          (plugin) => pom.includes("<parent>") || pom.includes(plugin.split(".")[0] as string),
        ).map((plugin) => `-D${plugin}.skip`),
        ...(modules
          ? ["--fail-at-end", "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"]
          : []),
        ...(classes.length > 0 ? [`-Dtest=${classes.flatMap((name) => [name, `${name}$*`])}`] : []),
      ];
    },
    fileOf({ id }) {
      const name = /^([\w.]+)(?:\$\w+)*$/.exec(id.split(ID_SEPARATOR)[0] as string)?.[1];
      return name ? `src/test/java/${name.replaceAll(".", "/")}.java` : null;
    },
    // Maven ends before the optimising compiler would pay for itself. Without it, frames are larger.
    env: (_, env) => ({ MAVEN_OPTS: `-XX:TieredStopAtLevel=1 -Xss8m ${env.MAVEN_OPTS ?? ""}` }),
  };
}
