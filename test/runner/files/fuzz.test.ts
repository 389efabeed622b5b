import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { ValidationError } from "../../../core/errors.ts";
import { JsonReader } from "../../../runner/files/json.ts";
import { decodeText } from "../../../runner/files/text.ts";
import { parseResults } from "../../../runner/formats/results.ts";
import { TABLE_FORMATS, toJson } from "../../../runner/formats/tables/rows.ts";
import { formatTable, parseTable } from "../../../runner/formats/tables/table.ts";
import { wholeLines } from "../../../runner/plants/grader.ts";

vi.spyOn(process, "emitWarning").mockImplementation(() => {});

const settings = { seed: 20_260_101, numRuns: Number(process.env.FUZZ_RUNS ?? 150) };
const scale = { min: 0, max: 1, highRejects: false };

const awkward = fc.constantFrom(...",;|\t\r\n\"' \\{}[]:`=é😀0", "id", "score", "sep=;", "```");
const cell = fc.string({ unit: fc.oneof(awkward, fc.string({ unit: "grapheme", maxLength: 1 })) });
const format = fc.constantFrom(...TABLE_FORMATS);
const withIds = (rows) => rows.map((row, index) => ({ id: `r${index}`, ...row }));
const scoreRows = fc
  .array(fc.record({ score: fc.option(fc.double({ min: 0, max: 1, noNaN: true })) }), {
    minLength: 1,
  })
  .map(withIds);

/** Gives undefined for a clear refusal. Any other error fails the test. */
function readOrRefuse(read) {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof ValidationError)) throw error;
    expect(error.message).toContain("sample");
    return undefined;
  }
}

it("reads back whatever it wrote, in every format and encoding", () => {
  const rows = fc.array(fc.record({ a: cell, b: cell }), { minLength: 1 }).map(withIds);
  const encoding = fc.constantFrom("utf8", "utf16le");
  const property = fc.property(rows, format, encoding, (written, as, encoded) => {
    const bytes = Buffer.from(`\ufeff${formatTable(as, ["id", "a", "b"], written)}`, encoded);
    fc.pre(encoded === "utf16le" || !bytes.includes(0));
    const table = parseTable(decodeText(bytes, "sample"), "sample");
    expect(table.format).toBe(as);
    expect(table.rows.map((row) => Object.fromEntries(row.cells))).toEqual(written);
  });
  fc.assert(property, settings);
});

it("agrees with JSON.parse", () => {
  const property = fc.property(fc.json({ maxDepth: 5, stringUnit: "binary" }), (text) => {
    const [{ value }] = new JsonReader(text, "sample").readAll();
    expect(JSON.parse(toJson(value))).toEqual(JSON.parse(text));
  });
  fc.assert(property, settings);
});

it("answers damaged files with scores on the scale or a clear refusal", () => {
  const damage = fc.array(fc.tuple(fc.nat(), fc.oneof(awkward, fc.uint8Array({ maxLength: 3 }))));
  const property = fc.property(scoreRows, format, damage, (rows, as, edits) => {
    let bytes = Buffer.from(formatTable(as, ["id", "score"], rows));
    for (const [place, insert] of edits) {
      const at = place % (bytes.length + 1);
      bytes = Buffer.concat([bytes.subarray(0, at), Buffer.from(insert), bytes.subarray(at + 1)]);
    }
    const read = readOrRefuse(() =>
      parseResults(decodeText(bytes, "sample"), "sample", { scale }, {}),
    );
    for (const { score } of read?.results ?? []) {
      expect(score === null || (score >= 0 && score <= 1)).toBe(true);
    }
  });
  fc.assert(property, settings);
});

it("never reads another score from the output of a grader that was killed", () => {
  const property = fc.property(scoreRows, format, fc.nat(), (rows, as, place) => {
    const text = formatTable(as, ["id", "score"], rows);
    const cut = wholeLines(text.slice(0, place % text.length));
    const { results = [] } = readOrRefuse(() => parseResults(cut, "sample", { scale }, {})) ?? {};
    const whole = rows.map(({ id, score }) => ({ itemId: id, score }));
    expect(results).toEqual(whole.slice(0, results.length));
  });
  fc.assert(property, settings);
});
