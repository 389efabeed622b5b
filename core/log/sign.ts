import { concat, toBase64, utf8 } from "../crypto/bytes.ts";
import type { Signer } from "../crypto/keys.ts";
import type { Checkpoint } from "./checkpoint.ts";
import type { TreeHead } from "./merkle.ts";
import { noteKey } from "./note.ts";

export async function signNote(text: string, name: string, signer: Signer): Promise<string> {
  const { hash } = await noteKey(name, signer.publicKey);
  return `${text}\n— ${name} ${toBase64(concat(hash, await signer.sign(utf8(text))))}\n`;
}

export async function signCheckpoint(
  origin: string,
  head: TreeHead,
  signer: Signer,
): Promise<Checkpoint> {
  const note = await signNote(`${origin}\n${head.size}\n${toBase64(head.root)}\n`, origin, signer);
  return { origin, ...head, note };
}
