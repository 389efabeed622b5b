import fc from "fast-check";
import { expect, it } from "vitest";
import { withFlags } from "../../cli/output/flags.ts";
import { renderBlocks } from "../../cli/output/terminal.ts";
import { option } from "../../core/errors.ts";
import { differenceLines, excerpts } from "../../report/difference.ts";
import { blocksHtml } from "../../report/html/blocks.ts";
import { blocksMarkdown } from "../../report/markdown.ts";

it("marks whole words and operators", () => {
  const changed = (before, after) => excerpts({ before, after }, 80).map((side) => side.changed);
  expect(changed("Answer: 72.5 clips", "Answer: 72.6 clips")).toEqual(["72.5", "72.6"]);
  expect(changed("a >= b", "a > b")).toEqual([">=", ">"]);
  expect(changed("😀", "😁")).toEqual(["😀", "😁"]);
});

it("shows the stretch that differs, however far into the text it is", () => {
  const [head, tail] = ["first line\n".repeat(50) + "word ".repeat(50), "\nlast line"];
  const lines = differenceLines({ before: `${head}yes${tail}`, after: `${head}no${tail}` }, 80);
  expect(lines).toEqual([
    expect.stringMatching(/^- ….* yes$/),
    expect.stringMatching(/^\+ ….* no$/),
  ]);
  expect(differenceLines({ before: "a", after: "" }, 80)).toEqual(["- a", "+ (nothing)"]);
  expect(differenceLines({ before: null, after: "a" }, 80)).toEqual(["+ a"]);
});

it("never shows two different texts as the same", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab1. =\n😀") });
  const property = fc.property(text, text, (before, after) => {
    const [a, b] = excerpts({ before, after }, 1000);
    expect(a.changed === b.changed).toBe(before === after);
    expect((a.changed + b.changed).isWellFormed()).toBe(true);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

it("keeps a finding's text as text in every medium", () => {
  const text = "<img>\n```\n# heading\u001b[2J";
  const finding = { title: text, difference: { before: "", after: text }, facts: [["Why", text]] };
  const blocks = [{ type: "findings", id: "missed", title: "Missed", findings: [finding] }];
  expect(blocksHtml(blocks)[0].source).not.toContain("<img");
  expect(blocksMarkdown(blocks)[0].match(/^(```|# )/gm)).toEqual(["```", "```"]);
  expect(renderBlocks(blocks)[0]).not.toContain("\u001b");
});

it("says the flag where the library names an option", () => {
  const flags = { "score-column": {}, test: { libraryName: "testFiles" } };
  const message = ["scoreColumn", "testFiles", "other"].map(option).join(", ");
  expect(withFlags(message, flags)).toBe("--score-column, --test, the `other` option");
});
