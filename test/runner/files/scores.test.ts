import { describe, expect, it } from "vitest";
import { numberReader } from "../../../runner/formats/tables/numbers.ts";
import { scoreReader } from "../../../runner/formats/tables/scores.ts";
import { formatTable, parseTable } from "../../../runner/formats/tables/table.ts";

const columnOf = (cells) => {
  const rows = cells.map((score, id) => ({ id, score }));
  return parseTable(formatTable("csv", ["id", "score"], rows), "f");
};
const scores = (cells, scale = {}, yesMeans) => {
  const table = columnOf(cells);
  const settings = { scale: { min: 0, max: 1, highRejects: false, ...scale }, yesMeans };
  return table.rows.map(scoreReader(table, "score", settings));
};
const numbers = (cells) => {
  const table = columnOf(cells);
  return table.rows.map(numberReader(table, "score"));
};

describe("scores", () => {
  it("reads numbers as they are typed", () => {
    expect(scores([" 0.5 ", ".5", "5e-1", "0,5", "０．５", "50 %"])).toEqual(Array(6).fill(0.5));
  });

  it("never reads a missing answer as 0", () => {
    const cells = ["", " ", "N/A", "NaN", "null", "#DIV/0!", "-", "error", "abstain"];
    expect(scores(cells)).toEqual(cells.map(() => null));
  });

  it("places percentages along the scale, exactly", () => {
    expect(scores(["57.1%"])).toEqual([0.571]);
    expect(scores(["57.1%"], { max: 100 })).toEqual([57.1]);
    expect(scores(["70%"], { max: 10 })).toEqual([7]);
    expect(() => scores(["80%"], { min: 1, max: 5 })).toThrow(/no one meaning on the scale 1..5/);
  });

  it("reads a word as a verdict, whichever end of the scale that is", () => {
    const words = ["Accept", "**PASS**", "reject", "Fail."];
    expect(scores(words, { min: 1, max: 5 })).toEqual([5, 5, 1, 1]);
    expect(scores(words, { min: 1, max: 5, highRejects: true })).toEqual([1, 1, 5, 5]);
  });

  it("does not count a broken grader's `failed` or `invalid` as a catch", () => {
    expect(() => scores(["0.9", "failed"])).toThrow(/line 3.*grader that broke, since line 2/);
    expect(() => scores(["pass", "fail", "INVALID"])).toThrow(/grader that broke/);
    expect(scores(["Passed", "Failed", "fail", "error"])).toEqual([1, 0, 0, null]);
    expect(scores(["valid", "invalid", ""])).toEqual([1, 0, null]);
  });

  it("asks what yes means when high scores are bad", () => {
    expect(scores(["yes", "FALSE"])).toEqual([1, 0]);
    expect(scores(["yes", "FALSE"], {}, "reject")).toEqual([0, 1]);
    expect(() => scores(["true"], { highRejects: true })).toThrow(/yesMeans/);
    expect(scores(["true", "no"], { highRejects: true }, "reject")).toEqual([1, 0]);
  });

  it.each([
    ["-1", /outside the scale 0..1/],
    ["85", /outside the scale/],
    ["120%", /outside the scale/],
    ["0.", /not a score/],
    ["0x1", /not a score/],
    ["Infinity", /not a score/],
    ["1e999", /not a score/],
    ["about 1", /not a score/],
    ["1,000", /may mean 1000 or 1/],
  ])("refuses %s, and names its place", (cell, message) => {
    expect(() => scores(["1", cell])).toThrow(message);
    expect(() => scores(["1", cell])).toThrow('f, line 3, column "score"');
  });
});

describe("numbers", () => {
  it("settles 1,000 by the rest of the column", () => {
    expect(numbers(["1,000", "0,250"])).toEqual([1, 0.25]);
    expect(numbers(["1.000", "0.250"])).toEqual([1, 0.25]);
    expect(() => numbers(["1.000", "0,25"])).toThrow(/may mean 1000 or 1/);
    expect(() => numbers(["1,000", "0.25"])).toThrow(/may mean 1000 or 1/);
  });

  it("reads grouped digits that have one meaning", () => {
    expect(numbers(["1,234.5", "1.234,5", "1,234,567", ""])).toEqual([
      1234.5,
      1234.5,
      1234567,
      null,
    ]);
  });
});

describe("scores with no header", () => {
  const read = (text) =>
    parseTable(text, "f", { valueColumn: "score", ids: new Set(["i_a", "i_b", "id"]) }).rows.map(
      ({ line, cells }) => [line, ...cells.values()].join(),
    );

  it.each([",", "\t", " "])(
    "are read when the first cell is a known id, split by %j",
    (between) => {
      expect(read(`i_a${between}\ni_b${between}1\n`)).toEqual(["1,i_a,", "2,i_b,1"]);
    },
  );

  it("keep a real header, even where an item is named id", () => {
    expect(read("id,score\ni_a,1\n")).toEqual(["2,i_a,1"]);
  });
});
