import { CatchproofError, limitExceeded } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { quote } from "../../core/text/format.ts";
import { LIMITS } from "../../schemas/limits.ts";

const tooLarge = (): Error => limitExceeded("requestBytes", "The request's size in bytes");

const malformed = (detail: string): Error => new CatchproofError("malformed_json", detail);

/**
 * Discards what is left of a body, up to a bound. Answering while a caller still sends resets the
 * connection, and most clients then report that in place of the answer.
 */
export async function drain(request: Request): Promise<void> {
  if (!request.body || request.body.locked) return;
  const reader = request.body.getReader();
  for (let room = 2 * LIMITS.requestBytes; room > 0; ) {
    const read = await reader.read().catch(() => undefined);
    room = read?.value ? room - read.value.length : 0;
  }
}

function decompressed(request: Request, encoding: string): ReadableStream<Uint8Array> | null {
  if (encoding === "identity" || !request.body) return request.body;
  if (encoding === "gzip" || encoding === "deflate")
    return request.body.pipeThrough(new DecompressionStream(encoding));
  throw new CatchproofError(
    "unsupported_encoding",
    `The content encoding ${quote(encoding)} is not supported; use gzip or none.`,
  );
}

/** Stops reading at the limit, whatever the headers claim and however well the body compresses. */
async function readText(request: Request): Promise<string> {
  const length = Number(request.headers.get("content-length") ?? Number.NaN);
  if (length > LIMITS.requestBytes) throw tooLarge();
  const encoding = request.headers.get("content-encoding")?.trim().toLowerCase() || "identity";
  // This drops a byte order mark, which is outside whatever is signed.
  const decoder = new TextDecoder("utf-8", { fatal: true });
  if (encoding === "identity" && length >= 0) {
    const bytes = await request.arrayBuffer();
    if (bytes.byteLength > LIMITS.requestBytes) throw tooLarge();
    return decoder.decode(bytes);
  }
  const reader = decompressed(request, encoding)?.getReader();
  let text = "";
  let size = 0;
  for (let read = await reader?.read(); read && !read.done; read = await reader?.read()) {
    size += read.value.length;
    if (size > LIMITS.requestBytes) {
      reader?.releaseLock();
      throw tooLarge();
    }
    text += decoder.decode(read.value, { stream: true });
  }
  return text + decoder.decode();
}

export async function readJson(request: Request): Promise<unknown> {
  const text = await readText(request).catch((error) => {
    if (error instanceof CatchproofError) throw error;
    throw malformed("The request's body is not UTF-8, is cut short, or does not decompress.");
  });
  if (text === "") throw malformed("The request has no body; it needs a JSON document.");
  return parseJson(text, "The request");
}
