import { toBase64 } from "../crypto/bytes.ts";
import type { Checkpoint } from "./checkpoint.ts";

/** No origin looks like this line, so the note cannot pass for a checkpoint. */
const HEADER = "catchproof.contents/v1";

/** The text in which a log states all the entries of a run's bundle, as of one checkpoint. */
export const contentsText = (
  { origin, size, root }: Checkpoint,
  run: string,
  indices: readonly number[],
): string => `${[HEADER, origin, run, size, toBase64(root), indices.join(" ")].join("\n")}\n`;
