import { buffer } from "node:stream/consumers";
import { crc32, inflateRawSync } from "node:zlib";
import { decompress } from "fzstd";
import { type Entry, fromBufferPromise, type ZipFile } from "yauzl";
import { CatchproofError, messageOf, ValidationError } from "../../../core/errors.ts";
import { validate } from "../../../core/json/validate.ts";
import { MAX_FILE_BYTES } from "../../files/text.ts";
import { anyObject, parseReportJson } from "../json.ts";
import { inspectSample } from "./inspect-log.ts";

const SAMPLE = /^samples\/.+_epoch_\d+(?:\/sample)?\.json$/;

/** By ZIP method. Inspect has used Zstandard since 0.3.206. */
const UNPACK: Record<number, (packed: Buffer) => Uint8Array> = {
  0: (packed) => packed,
  8: (packed) => inflateRawSync(packed, { maxOutputLength: MAX_FILE_BYTES }),
  93: (packed) => decompress(packed),
};

async function readMember(zip: ZipFile, entry: Entry, name: string): Promise<unknown> {
  if (entry.uncompressedSize > MAX_FILE_BYTES) throw new Error(`${entry.fileName} is too large`);
  const packed = await buffer(await zip.openReadStreamPromise(entry, { decodeFileData: false }));
  const bytes = UNPACK[entry.compressionMethod]?.(packed);
  if (!bytes || crc32(bytes) !== entry.crc32) throw new Error(`${entry.fileName} does not unpack`);
  return parseReportJson(new TextDecoder().decode(bytes), `${name}, ${entry.fileName}`);
}

/** The JSON log that an Inspect `.eval` archive stands for, or null for any other ZIP archive. */
export async function inspectArchiveAsJson(bytes: Buffer, name: string): Promise<string | null> {
  try {
    const zip = await fromBufferPromise(bytes);
    // A name may repeat, and the last one counts.
    const entries = new Map<string, Entry>();
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
    // The header is written last, so an unfinished log has only its journal.
    const start = entries.get("header.json") ?? entries.get("_journal/start.json");
    if (!start) return null;
    const header = validate(anyObject, await readMember(zip, start, name), `${name}: header`);
    const samples = [];
    for (const [member, entry] of entries) {
      if (!SAMPLE.test(member)) continue;
      samples.push(
        validate(inspectSample, await readMember(zip, entry, name), `${name}: ${member}`),
      );
    }
    return JSON.stringify({ status: "started", ...header, samples });
  } catch (error) {
    if (error instanceof CatchproofError) throw error;
    throw new ValidationError(
      `${name} is an archive that is damaged or cut short: ${messageOf(error)}`,
    );
  }
}
