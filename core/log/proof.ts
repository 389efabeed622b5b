import type { Bytes } from "../crypto/bytes.ts";
import { ValidationError } from "../errors.ts";
import { parseCount, parseHash } from "./checkpoint.ts";

const HEADER = "c2sp.org/tlog-proof@v1";

/** A C2SP offline proof: an entry's place in the log, with the checkpoint that it leads to. */
export interface OfflineProof {
  index: number;
  hashes: Bytes[];
  checkpoint: string;
}

/** The hashes are in base64. */
export const formatProof = (index: number, hashes: string[], checkpoint: string): string =>
  [HEADER, `index ${index}`, ...hashes, "", checkpoint].join("\n");

export function parseProof(text: string): OfflineProof {
  const split = text.indexOf("\n\n");
  const [header, ...lines] = text.slice(0, Math.max(split, 0)).split("\n");
  if (header !== HEADER) throw new ValidationError(`A proof begins with the line ${HEADER}.`);
  if (lines[0]?.startsWith("extra ")) lines.shift();
  const index = parseCount(/^index (.*)$/.exec(lines.shift() ?? "")?.[1] ?? "");
  if (index === null) throw new ValidationError("The proof has no valid index line.");
  return { index, hashes: lines.map(parseHash), checkpoint: text.slice(split + 2) };
}
