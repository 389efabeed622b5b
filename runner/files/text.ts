import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { access, constants, mkdir, stat, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { messageOf, ValidationError } from "../../core/errors.ts";
import { warn } from "./warn.ts";

const require = createRequire(import.meta.url);

/** Well under the longest string that Node can hold. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024;

const ENCODINGS = ["utf-8", "utf-16", "utf-16le", "utf-16be", "windows-1252"];

/** Decodes UTF-8, UTF-16 or Windows-1252, and drops a byte order mark. `name` is for messages. */
export function decodeText(data: Uint8Array, name: string): string {
  const bytes = Buffer.from(data.buffer, data.byteOffset, data.length);
  // UTF-8 proves itself. The detector takes 0.2 s to load, and calls coloured output binary.
  if (isUtf8(bytes) && !/^[^\n]*\0/.test(bytes.toString("latin1", 0, 16)))
    return bytes.toString().replace(/^\ufeff+/, "");

  const { chardet } = require("jschardet") as typeof import("jschardet");
  const { decode } = require("iconv-lite") as typeof import("iconv-lite");
  const { encoding, mimeType } = chardet.detect(bytes, {
    includeEncodings: ENCODINGS,
    maxBytes: bytes.length,
  });
  if (!encoding) {
    const advice = /zip|ms-|officedocument/.test(mimeType ?? "")
      ? "Unpack it, or save a workbook as CSV"
      : "Save it as UTF-8 text";
    throw new ValidationError(`${name} is not a text file, but ${mimeType}. ${advice}.`);
  }
  if (/^utf-8/i.test(encoding) || (/^utf-16/i.test(encoding) && bytes.length % 2 === 1)) {
    throw new ValidationError(`${name} is ${encoding.toUpperCase()} that is damaged or cut short.`);
  }
  if (!/^utf/i.test(encoding))
    warn(`${name} was read as ${encoding}. If its letters come out wrong, save it as UTF-8.`);
  return decode(bytes, encoding).replace(/^\ufeff+/, "");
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

/** Reads a file, or a pipe such as /dev/stdin. */
export async function readBytes(path: string): Promise<Buffer> {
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
  if (size <= MAX_FILE_BYTES) return Buffer.concat(chunks);
  throw new ValidationError(
    `${path} is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB.`,
    "limit_exceeded",
  );
}

export const readTextFile = async (path: string): Promise<string> =>
  decodeText(await readBytes(path), path);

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
  text: string | AsyncIterable<string>,
  options: { mode?: number } = {},
): Promise<void> {
  try {
    const existing = await stat(path).catch(() => undefined);
    // Renaming over a pipe or a device would replace it.
    if (existing && !existing.isFile()) return await writeFile(path, text);
    await mkdir(dirname(path), { recursive: true });
    // The library's own write takes no stream, and misses a short write on a full disk.
    await writeFileAtomic(path, "", {
      ...options,
      tmpfileCreated: (draft) => writeFile(draft, text),
    });
  } catch (error) {
    // The source of a stream has errors of its own.
    throw error instanceof Error && "syscall" in error ? fileError("write", path, error) : error;
  }
}
