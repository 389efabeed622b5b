import { randomUUID } from "node:crypto";
import { createReadStream } from "node:fs";
import {
  access,
  constants,
  mkdir,
  open,
  realpath,
  rename,
  rm,
  stat,
  writeFile,
} from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { messageOf, ValidationError } from "../../core/errors.ts";

/** Well under the longest string that Node can hold. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024;

const NOT_TEXT: readonly [signature: string, advice: string][] = [
  ["504b0304", "is a workbook or ZIP archive (.xlsx, .ods, .eval). Save it as CSV or JSON"],
  ["d0cf11e0", "is an Excel 97-2003 workbook. Save it as CSV"],
  ["1f8b", "is compressed with gzip. Unpack it first"],
  ["28b52ffd", "is compressed with zstd. Unpack it first"],
  ["255044462d", "is a PDF. Export the data as CSV or JSON"],
  ["5041523115", "is a Parquet file. Export it as CSV or JSON Lines"],
  ["fffe0000", "is UTF-32. Save it as UTF-8"],
  ["0000feff", "is UTF-32. Save it as UTF-8"],
];

/** Bytes 0x80 to 0x9f. Some Node releases decode "windows-1252" as Latin-1, which lacks them. */
const WINDOWS_1252 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

const tooLarge = (name: string): ValidationError =>
  new ValidationError(`${name} is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB.`, "limit_exceeded");

/** Without a byte order mark, UTF-16 shows by the zero half of each ASCII character. */
function utf16Of(bytes: Buffer): "utf-16le" | "utf-16be" | undefined {
  const mark = bytes.toString("hex", 0, 2);
  if (mark === "fffe") return "utf-16le";
  if (mark === "feff") return "utf-16be";
  const units = Math.min(bytes.length >> 1, 2048);
  let little = 0;
  let big = 0;
  for (let unit = 0; unit < units; unit++) {
    if (bytes[2 * unit + 1] === 0) little++;
    if (bytes[2 * unit] === 0) big++;
  }
  if (Math.max(little, big) * 10 < units) return undefined;
  if (little > big * 4) return "utf-16le";
  return big > little * 4 ? "utf-16be" : undefined;
}

function decodeStrictly(bytes: Buffer, encoding: string): string | undefined {
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

/** Damaged UTF-8 must not be read as Windows-1252, which would garble each accent in it. */
function decodeLegacy(bytes: Buffer, name: string): string {
  const lenient = bytes.toString("utf8");
  const damaged = lenient.match(/\ufffd/g)?.length ?? 0;
  const sound = lenient.match(/[\u0080-\ufffc]/g)?.length ?? 0;
  if (sound >= damaged || lenient.startsWith("\ufeff")) {
    const line = lenient.slice(0, lenient.indexOf("\ufffd")).split("\n").length;
    throw new ValidationError(
      `${name}, line ${line}: the UTF-8 is cut short or mixed with another encoding. Save the file again as UTF-8.`,
    );
  }
  const latin1 = bytes.toString("latin1");
  // Western text never has so many accents in a row. Cyrillic and East Asian code pages do.
  if (/[\x80-\xff]{5}/.test(latin1)) {
    throw new ValidationError(`${name} is in an encoding that cannot be told. Save it as UTF-8.`);
  }
  return latin1.replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252.charAt(byte.charCodeAt(0) - 0x80));
}

/** Decodes UTF-8, UTF-16 or Windows-1252, and drops a byte order mark. `name` is for errors. */
export function decodeText(data: Uint8Array, name: string): string {
  if (data.length > MAX_FILE_BYTES) throw tooLarge(name);
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  const start = bytes.toString("hex", 0, 8);
  const known = NOT_TEXT.find(([signature]) => start.startsWith(signature));
  if (known) throw new ValidationError(`${name} ${known[1]}.`);

  const utf16 = utf16Of(bytes);
  const text = decodeStrictly(bytes, utf16 ?? "utf-8");
  // Exports leave a stray NUL in a cell, but not in the first line.
  if (!utf16 && (text === undefined ? bytes.includes(0) : /^[^\n\0]*\0/.test(text))) {
    throw new ValidationError(`${name} is not a text file.`);
  }
  if (text !== undefined) return text.replace(/^\ufeff+/, "");
  if (utf16) throw new ValidationError(`${name} is UTF-16 that is damaged or cut short.`);
  return decodeLegacy(bytes, name);
}

const FILE_FAULTS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder, not a file",
  ENOTDIR: "a part of its path is not a folder",
  EEXIST: "a part of its path is not a folder",
  EACCES: "permission is denied",
  EPERM: "permission is denied, or another program has it open",
  EBUSY: "another program has it open",
  ENOSPC: "the disk is full",
  EROFS: "the file system is read-only",
};

function fileError(action: string, path: string, cause: unknown): ValidationError {
  const why = FILE_FAULTS[(cause as NodeJS.ErrnoException).code ?? ""] ?? messageOf(cause);
  return new ValidationError(`Cannot ${action} ${path}: ${why}.`, "invalid_input", { cause });
}

/** Reads a file, or a pipe such as /dev/stdin, as `decodeText` does. */
export async function readTextFile(path: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) {
      size += chunk.length;
      if (size > MAX_FILE_BYTES) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw fileError("read", path, error);
  }
  if (size > MAX_FILE_BYTES) throw tooLarge(path);
  return decodeText(Buffer.concat(chunks), path);
}

/** Fails now, rather than after work whose result would then have nowhere to go. */
export async function checkWritable(path: string): Promise<void> {
  try {
    const existing = await stat(path).catch(() => undefined);
    if (existing?.isDirectory() || /[/\\]$/.test(path)) {
      throw Object.assign(new Error(), { code: "EISDIR" });
    }
    await mkdir(dirname(path), { recursive: true });
    await access(existing && !existing.isFile() ? path : dirname(path), constants.W_OK);
  } catch (error) {
    throw fileError("write", path, error);
  }
}

/** Writes UTF-8 whole or not at all, making folders as needed. An existing file keeps its mode. */
export async function writeTextFile(
  path: string,
  text: string,
  options: { mode?: number } = {},
): Promise<void> {
  let draft: string | undefined;
  try {
    const existing = await stat(path).catch(() => undefined);
    // Renaming over a pipe or a device would replace it.
    if (existing && !existing.isFile()) return await writeFile(path, text);
    const target = existing ? await realpath(path) : path;
    await mkdir(dirname(target), { recursive: true });
    draft = join(dirname(target), `.${basename(target).slice(0, 40)}.${randomUUID()}.tmp`);
    const file = await open(draft, "wx", options.mode ?? existing?.mode);
    try {
      await file.writeFile(text);
      await file.sync();
    } finally {
      await file.close();
    }
    await rename(draft, target);
  } catch (error) {
    if (draft) await rm(draft, { force: true }).catch(() => undefined);
    throw fileError("write", path, error);
  }
}
