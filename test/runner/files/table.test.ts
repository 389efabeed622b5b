import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import {
  findColumn,
  ID_COLUMN,
  readIds,
  requireColumn,
} from "../../../runner/formats/tables/rows.ts";
import { formatTable, parseTable } from "../../../runner/formats/tables/table.ts";
import { readTable } from "../../../runner/index.ts";
import { newUser } from "../../support/cli.ts";

const warned = vi.spyOn(process, "emitWarning").mockImplementation(() => {});

const objects = (text) => parseTable(text, "f").rows.map((row) => Object.fromEntries(row.cells));
const ids = (text) => {
  const table = parseTable(text, "f");
  return readIds(table, requireColumn(table, ID_COLUMN));
};

describe("parseTable", () => {
  it.each([
    ["plain CSV", 'id,text\n007,"a, b"\n1e3,c\n'],
    ["CRLF and no last line end", 'id,text\r\n007,"a, b"\r\n1e3,c'],
    ["mixed line ends", 'id,text\r007,"a, b"\n1e3,c\r\n'],
    ["semicolons", "id;text\n007;a, b\n1e3;c\n"],
    ["tabs", "id\ttext\n007\ta, b\n1e3\tc\n"],
    ["Excel's sep line", "sep=;\nid;text\n007;a, b\n1e3;c\n"],
    ["a title", "[Draft] Answers, May\nExported by;qa-lead\n;\nid;text\n007;a, b\n1e3;c\n"],
    ["empty rows", '\nid,text\n\n007,"a, b"\n  \n,\n1e3,c\n,\n'],
    ["a padded header", ' id ,text \n007,"a, b"\n1e3,c\n'],
    ["a space after each comma", 'id, text\n007, "a, b"\n1e3, c\n'],
    ["a trailing empty column", 'id,text,\n007,"a, b",\n1e3,c\n'],
    ["pandas' row numbers", ',id,text\n0,007,"a, b"\n1,1e3,c\n'],
    ["two files joined", 'id,text\n007,"a, b"\nid,text\n1e3,c\n'],
    ["a code fence", '```csv\nid,text\n007,"a, b"\n1e3,c\n```\n'],
    ["JSON", '[{"id":"007","text":"a, b"},{"text":"c","id":"1e3"},]'],
    ["wrapped JSON", '{"n":2,"items":[{"id":"007","text":"a, b"},{"id":"1e3","text":"c"}]}'],
    ["JSON Lines", '// export\n{"id":"007","text":"a, b"}\r\n\r\n{"id":"1e3","text":"c"}'],
  ])("reads %s", (_, text) => {
    expect(objects(text)).toEqual([
      { id: "007", text: "a, b" },
      { id: "1e3", text: "c" },
    ]);
  });

  it.each([
    ["a row cut short", "id,a,b\n1,x,y\n2,x", /f, line 3: it has 2 cells, but the header names 3/],
    ["a bare decimal comma", "id,score\na,0,5\n", /line 2: it has 3 cells.*decimal comma/],
    ["a cell under no name", "id,score,\na,0,5\n", /line 2: it has 3 cells/],
    ["an open quote", 'id,a\n1,"x\r\ny"\n2,"cut', /line 4: a quote is opened/],
    ["a quote that swallows a row", 'id,a\n1,"x\n2,y"z\n', /line 2: a quote is opened/],
    ["a repeated column", "Title\nid,a,a\n1,x,y\n", /line 2: two columns are named "a"/],
    ["a repeated key", '{"id":1}\n{"id":2,"s":1,"s":0}', /line 2, column 15: the key "s" appears/],
    ["JSON cut short", '[{"id":1},\n{"id":2,"s":0', /line 2, column 14: .*cut short/],
    ["a log line in JSON Lines", '{"id":1}\ndone\n', /line 2, column 1: this is not JSON/],
    ["rows that are not objects", "[1,2]", /line 1: expected an object/],
    ["two lists", '{"a":[{"id":1}],"b":[{"id":2}]}', /several lists/],
    ["endless nesting", "[".repeat(100_000), /nested too deeply/],
    [
      "rows under an earlier header",
      "id,a\n1,x\nid,item_id,a\n2,2,y\n",
      /line 2: this row stands above/,
    ],
    [
      "rows sorted above the header",
      "a,0.5\nb,1\nid,score\nz,0\n",
      /line 1: this row stands above/,
    ],
    [
      "a header repeated in another order",
      "id,a,b\n1,x,y\nid,b,a\n2,y,x\n",
      /line 3: .*another order/,
    ],
    ["nothing", " \n", /f is empty/],
  ])("refuses %s", (_, text, message) => {
    expect(() => parseTable(text, "f")).toThrow(message);
  });

  it("names whatever it passes over above the header", () => {
    expect(ids("Answers\nold,row\nid,text\na,b\n")).toEqual(["a"]);
    expect(warned.mock.lastCall[0]).toMatch(/header is on line 3.*"Answers", "old,row"/);
  });

  it("gives callers of the package plain numbers", async () => {
    const user = newUser();
    user.write("t.json", '[{"id":12345678901234567890,"a":1.0,"b":{"c":[1e3,-Infinity]}}]');
    const { rows } = await readTable(join(user.cwd, "t.json"));
    expect([...rows[0].cells.values()]).toEqual([
      "12345678901234567890",
      1,
      { c: [1000, -Infinity] },
    ]);
  });

  it("leaves content as it is", () => {
    const [row] = objects('id,a,b,c,__proto__\n1, x ,5" nail,"l1\r\nl2",=1+1\n');
    expect(Object.values(row)).toEqual(["1", " x ", '5" nail', "l1\r\nl2", "=1+1"]);
  });

  it("writes JSON numbers back as they were spelled", () => {
    const line = '{"id":12345678901234567890,"a":1.0,"b":{"c":[1e3,-0]},"__proto__":null}\n';
    expect(formatTable("jsonl", ["id", "a", "b", "__proto__"], objects(line))).toBe(line);
  });
});

describe("columns and ids", () => {
  it.each(["ID", "item_id", "itemId", "Item ID"])("finds %s", (name) => {
    expect(ids(`x,${name}\n1, a \n`)).toEqual(["a"]);
  });

  it("keeps ids as text", () => {
    const text = '[{"id":1e3},{"id":1000},{"id":9007199254740993},{"id":"__proto__"}]';
    expect(ids(text)).toEqual(["1e3", "1000", "9007199254740993", "__proto__"]);
  });

  it.each([
    ["key,a\n1,x\n", /no column "id". Its columns are "key", "a".*idColumn/],
    ["id,ID\n1,2\n", /"id", "ID". Say which/],
    ["id,a\n1,x\n,y\n", /line 3, column "id": it is empty/],
    ['[\n{"id":1},\n{"id":"1"}]', /line 3, column "id": the id "1" is also on line 2/],
    ["id,a,n\n1,x,2\nTotal,,2\n", /line 3.*row of totals/],
    ["id,score\na,1\nb,0\nc,1\nmean,0.67\n", /line 5.*row of totals/],
    ["id,score\na,1\nb,0\nc,1\nOverall,0.67\n", /line 5.*row of totals/],
    ["id,score\na,0\nb,0\naverage,0\nstd,0\n", /line 4.*row of totals/],
    ["id,score\na,1\nb,0\ncount,2\nmean,0.5\nstd,0.7\nmin,0\n50%,0.5\n", /line 5.*totals/],
    ["id\nZo\u00eb\nZoe\u0308\n", /line 3.*also on line 2/],
  ])("refuses %j", (text, message) => {
    expect(() => ids(text)).toThrow(message);
  });

  it.each(["0,0,0", "1,0,1", "0.9,0.8,0.1"])(
    "takes a last id of sum for an item, with %s",
    (scores) => {
      const [a, b, c] = scores.split(",");
      expect(ids(`id,score\nmin,${a}\nmax,${b}\nsum,${c}\n`)).toEqual(["min", "max", "sum"]);
    },
  );

  it("never falls back from a column that was named", () => {
    expect(() => findColumn(parseTable("id\n1", "f"), ID_COLUMN, "key")).toThrow(/no column "key"/);
  });
});
