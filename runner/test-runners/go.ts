import { posix } from "node:path";
import { ID_SEPARATOR } from "../formats/test-reports/assemble.ts";
import { STANDARD_OUTPUT } from "../process/run-tests.ts";
import { type Adapter, type Project, unique } from "./adapter.ts";

export function goTest(project: Project): Adapter | null {
  const module = /^module\s+"?([^\s"]+)/m.exec(project.read("go.mod"))?.[1];
  if (module === undefined) return null;
  return {
    name: "go test",
    report: STANDARD_OUTPUT,
    command(files, _, only = []) {
      const packages = unique(files.map((file) => `./${posix.dirname(file)}`.replace("./.", ".")));
      const names = unique(only.map(({ name }) => name.split("/")[0]));
      return [
        ...["go", "test", "-json", "-vet=off"],
        ...(names.length > 0 ? [`-run=^(${names.join("|")})$`] : []),
        ...(packages.length > 0 ? packages : ["./..."]),
      ];
    },
    // A report names the package, and any name in its folder selects that.
    fileOf: ({ id }) =>
      posix.join(".", id.split(ID_SEPARATOR)[0]?.slice(module.length) ?? "", "*_test.go"),
  };
}
