import { expect, it } from "vitest";
import { LIMITS } from "../../schemas/limits.ts";
import { PROBLEMS } from "../../schemas/problems.ts";
import { readPage } from "./samples.ts";

function rowsUnder(heading) {
  const section = readPage("docs/http.md").split(`\n## ${heading}\n`)[1].split("\n## ")[0];
  return section.match(/^\|.*/gm).slice(2);
}

it("docs/http.md lists every error code as the worker gives it", () => {
  expect(rowsUnder("Errors")).toEqual(
    Object.entries(PROBLEMS).map(
      ([code, [status, title]]) => `| ${status} | \`${code}\` | ${title} |`,
    ),
  );
});

it("docs/http.md lists every limit", () => {
  expect(rowsUnder("Limits")).toEqual(
    Object.entries(LIMITS).map(
      ([name, most]) => `| \`${name}\` | ${most.toLocaleString("en-US")} |`,
    ),
  );
});
