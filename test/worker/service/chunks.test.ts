import { expect, it } from "vitest";
import { utf8 } from "../../../core/crypto/bytes.ts";
import { chunksOf } from "../../../worker/store/bodies.ts";

it.each([
  ["an accent", "é"],
  ["a byte order mark", "\ufeff"],
  ["an emoji", "😀"],
])("loses nothing of a body that is cut at any byte of %s", (_, character) => {
  for (const lead of ["", "a", "aa", "aaa"]) {
    const text = lead + character.repeat(400_000);
    const chunks = chunksOf(utf8(text));
    expect(chunks.length).toBeGreaterThan(1);
    expect(chunks.join("") === text).toBe(true);
  }
});
