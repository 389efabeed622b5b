import { type Bytes, concat } from "../crypto/bytes.ts";

// The C2SP tlog-tiles layout.

export const TILE_HEIGHT = 8;
export const TILE_WIDTH = 256;

export interface Tile {
  level: number | "entries";
  index: number;
  width: number;
}

const PATH =
  /^(entries|0|[1-9]\d?)\/((?:x(?!000)\d{3}\/(?:x\d{3}\/){0,3})?\d{3})(?:\.p\/([1-9]\d{0,2}))?$/;

/** Reads what follows `tile/`. Null unless it is the one spelling of a tile. */
export function parseTilePath(path: string): Tile | null {
  const [, level, index, partial] = PATH.exec(path) ?? [];
  if (!level || !index || Number(level) > 63 || Number(partial) >= TILE_WIDTH) return null;
  return {
    level: level === "entries" ? level : Number(level),
    index: Number(index.replace(/\D/g, "")),
    width: partial ? Number(partial) : TILE_WIDTH,
  };
}

/** Each entry follows its length, as two big-endian bytes. */
export const entryBundle = (entries: readonly Bytes[]): Bytes =>
  concat(...entries.flatMap((entry) => [[entry.length >> 8, entry.length & 0xff], entry]));
