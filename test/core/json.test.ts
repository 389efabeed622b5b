import { readdirSync } from "node:fs";
import canonicalize from "canonicalize";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { ValidationError } from "../../core/errors.ts";
import { canonicalJson, canonicalPieces } from "../../core/json/canonical.ts";
import { parseJson } from "../../core/json/parse.ts";
import { describeShared, readShared, sharedPath } from "../support/shared.ts";

describeShared("RFC 8785 vectors", () => {
  it.each(readdirSync(sharedPath("proofs/jcs/input")))("%s", (name) => {
    const value = parseJson(readShared(`proofs/jcs/input/${name}`), name);
    expect(canonicalJson(value)).toBe(readShared(`proofs/jcs/output/${name}`));
  });

  it.each(JSON.parse(readShared("proofs/jcs-numbers/numbers.json")))(
    "number $ieee754",
    ({ ieee754, expected }) => {
      const value = Buffer.from(ieee754, "hex").readDoubleBE();
      if (expected === null) expect(() => canonicalJson(value)).toThrow(ValidationError);
      else expect(canonicalJson(value)).toBe(expected);
    },
  );
});

describe("canonicalJson", () => {
  it("agrees with an independent implementation, and parses back", () => {
    const name = fc.oneof(fc.nat(30).map(String), fc.string({ unit: "grapheme" }));
    const nested = fc.dictionary(name, fc.array(fc.dictionary(name, fc.jsonValue())));
    fc.assert(
      fc.property(fc.oneof(fc.jsonValue(), nested), (value) => {
        const text = canonicalJson(value);
        expect(text).toBe(canonicalize(value));
        expect(canonicalJson(parseJson(text, "text"))).toBe(text);
      }),
      { seed: 8785, numRuns: 150 },
    );
  });

  it("writes long lists and wide objects in bounded pieces that join to the same text", () => {
    const list = Array.from({ length: 20_001 }, (_, n) =>
      n % 3 ? { a: n } : { b: "\u{1f331}", a: n },
    );
    const value = { result: { list, wide: { ...list }, empty: {} } };
    const pieces = [...canonicalPieces(value)];
    expect(pieces.join("")).toBe(canonicalize(value));
    expect(Math.max(...pieces.map((piece) => piece.length))).toBeLessThan(80_000);
    list[7001] = { a: undefined };
    expect(() => canonicalJson(value)).toThrow(/^value\.result\.list\[7001\]\.a is undefined/);
  });

  it("orders integer-like names as text, and keeps __proto__", () => {
    expect(canonicalJson(JSON.parse('{"b":[{"2":0,"10":0}],"__proto__":1}'))).toBe(
      '{"__proto__":1,"b":[{"10":0,"2":0}]}',
    );
  });

  const circular = [];
  circular.push(circular);
  it.each([
    [undefined],
    [Number.NaN],
    [1n],
    ["\ud800"],
    [new Date(0)],
    [new Map()],
    [() => {}],
    [new Array(1)],
    [circular],
  ])("refuses what JSON cannot hold, and says where (%#)", (bad) => {
    expect(() => canonicalJson({ list: [0, bad] })).toThrow(/^value\.list\[1\]/);
  });
});

describe("parseJson", () => {
  it.each([
    ['{"a":1,\n "\\u0061":2}', /repeated member name "a" at line 2, column 2/],
    ['["\\ud800"]', /lone surrogate/],
    ["[1e400]", /would be rounded/],
    ["[9007199254740993]", /would be rounded/],
    ['{"a":', /not valid JSON/],
    ["[".repeat(65), /jsonDepth/],
    [`[${"{},".repeat(500_000)}0]`, /jsonContainers/],
  ])("refuses case %#", (text, cause) => {
    expect(() => parseJson(text, "The file")).toThrow(cause);
  });

  it("lets a name recur in other objects, in values and after an escaped quote", () => {
    const value = { a: { a: "a" }, 'b"': ["a", "a", { a: "\\" }], c: "\u{1f331}" };
    expect(parseJson(JSON.stringify(value), "text")).toEqual(value);
  });
});
