import { ValidationError } from "../../../core/errors.ts";
import { childNamed, type XmlElement } from "../xml.ts";
import { auditMutants, type MutationAudit, type StatusTable } from "./audit.ts";

/** PIT's `detected` attribute is true for every status that is credited as caught here. */
const STATUSES: StatusTable = new Map([
  ["KILLED", ["killed", "caught"]],
  ["TIMED_OUT", ["timedOut", "caught"]],
  ["NON_VIABLE", ["notBuilt", "caught"]],
  ["MEMORY_ERROR", ["errored", "caught"]],
  ["RUN_ERROR", ["errored", "caught"]],
  ["EQUIVALENT", ["ignored", "caught"]],
  ["SURVIVED", ["survived", "missed"]],
  ["NO_COVERAGE", ["uncovered", "missed"]],
  ["SURVIVED no test", ["uncovered", "missed"]],
  ["KILLED outside a test", ["errored", "caught"]],
  ["STARTED", ["pending", "missed"]],
  ["NOT_STARTED", ["pending", "missed"]],
]);

const UNTESTED = new Map([
  ["SURVIVED", "SURVIVED no test"],
  ["KILLED", "KILLED outside a test"],
]);

export function auditPit(root: XmlElement, name: string): MutationAudit {
  const mutants = root.children
    .filter((child) => child.name === "mutation")
    .map((element) => {
      const field = (tag: string): string => childNamed(element, tag)?.text.trim() ?? "";
      const status = element.attributes.status?.trim();
      if (!status) {
        throw new ValidationError(`${name}, line ${element.line}: <mutation> has no status.`);
      }
      const folders = field("mutatedClass").split(".").slice(0, -1);
      const untested = element.attributes.numberOfTestsRun === "0" && !field("killingTest");
      return {
        status: (untested && UNTESTED.get(status)) || status,
        file: [...folders, field("sourceFile")].join("/"),
        line: Number.parseInt(field("lineNumber"), 10) || null,
        mutator: field("mutator").split(".").at(-1) ?? "",
        detail: field("description"),
      };
    });
  return auditMutants({ format: "pit", statuses: STATUSES, mutants });
}
