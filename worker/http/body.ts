import { CatchproofError, limitExceeded } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { quote } from "../../core/text.ts";
import { LIMITS } from "../../schemas/limits.ts";

const tooLarge = (): Error => limitExceeded("requestBytes", "The request's size in bytes");

const malformed = (detail: string): Error => new CatchproofError("malformed_json", detail);

/** Many clients see only a reset if the answer comes while they send, so a near miss is drained. */
async function refuseLarge(reader?: ReadableStreamDefaultReader<Uint8Array>): Promise<Error> {
  for (let room = 2 * LIMITS.requestBytes; reader && room > 0; ) {
    const { done, value } = await reader.read();
    room = done ? 0 : room - value.length;
  }
  return tooLarge();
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
  if (length > LIMITS.requestBytes) throw await refuseLarge(request.body?.getReader());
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
    if (size > LIMITS.requestBytes)
      throw await refuseLarge(encoding === "identity" ? reader : undefined);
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
