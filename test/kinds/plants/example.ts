import { cpSync } from "node:fs";
import { join } from "node:path";
import { parseTable } from "../../../runner/formats/tables/table.ts";
import { newUser, ROOT } from "../../support/cli.ts";

export const EXAMPLE = ["--plants", "plants.csv", "--items", "items.csv"];

/** A user whose folder holds the plants example. */
export function exampleUser() {
  const user = newUser();
  cpSync(join(ROOT, "docs/examples/plants"), user.cwd, { recursive: true });
  return user;
}

export const rowsOf = (text) =>
  parseTable(text, "table").rows.map((row) => Object.fromEntries(row.cells));

/** An Inspect log that gives each id a grade of C or I. */
export const inspectLog = (status, grades) =>
  JSON.stringify({
    version: 2,
    status,
    eval: { task: "judge" },
    samples: grades.map(([id, value]) => ({ id, epoch: 1, scores: { judge: { value } } })),
  });
