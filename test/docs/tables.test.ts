import { expect, it } from "vitest";
import { LIMITS } from "../../schemas/limits.ts";
import { readPage } from "./samples.ts";

const sectionOf = (page, heading) => readPage(page).split(`\n## ${heading}\n`)[1].split("\n## ")[0];

/** A section's table rows, without their padding. */
const rowsUnder = (page, heading) =>
  sectionOf(page, heading).replace(/ +/g, " ").match(/^\|.*/gm).slice(2);

it("docs/reference/reliability.md lists every limit, under the name that its error gives", () => {
  const rows = rowsUnder("docs/reference/reliability.md", "Limits");
  for (const [name, most] of Object.entries(LIMITS)) {
    const figures = `${most.toLocaleString("en-US")}|${most / 2 ** 20} MiB|${most / 2 ** 10} KiB`;
    expect(rows.find((row) => row.includes(`\`${name}\``)) ?? "", name).toMatch(
      new RegExp(` (${figures})\\b`),
    );
  }
});

it("docs/guides/deploy.md lists every setting of a deployment", () => {
  const declared = readPage("worker/deployment.ts").match(/(?<=^ {2})[A-Z_]+(?=\?:)/gm);
  const listed = sectionOf("docs/guides/deploy.md", "Settings");
  expect(declared).toContain("CATCHPROOF_SIGNING_KEY");
  expect(declared.filter((name) => !listed.includes(`\`${name}\``))).toEqual([]);
});
