import { concat } from "../../core/crypto/bytes.ts";
import { CatchproofError, limitExceeded } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { quote } from "../../core/text/format.ts";
import { LIMITS } from "../../schemas/limits.ts";
import { HEAP_PER_BYTE, type Release, STALL_MS, TRANSFER, WORK } from "../memory.ts";

/** The most that deflate can shrink anything by. */
const BEST_COMPRESSION = 1032;
const LEASE_STEP = 256 * 1024;

const tooLarge = (): Error => limitExceeded("requestBytes", "The request's size in bytes");

const malformed = (detail: string): Error => new CatchproofError("malformed_json", detail);

function unreadable(error: unknown): never {
  if (error instanceof CatchproofError) throw error;
  throw malformed("The request's body is not UTF-8, is cut short, or does not decompress.");
}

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

/** Stops at the limit, whatever the headers claim and however well the body compresses. */
async function collect(
  stream: ReadableStream<Uint8Array> | null,
  onGrowth?: (size: number) => Promise<void>,
): Promise<Uint8Array<ArrayBuffer>> {
  const reader = stream?.getReader();
  const pieces: Uint8Array[] = [];
  let stalled = false;
  const timer = setTimeout(() => {
    stalled = true;
    reader?.cancel().catch(() => {});
  }, 2 * STALL_MS);
  try {
    let size = 0;
    for (let read = await reader?.read(); read?.value; read = await reader?.read()) {
      size += read.value.length;
      if (size > LIMITS.requestBytes) throw tooLarge();
      await onGrowth?.(size);
      pieces.push(read.value);
    }
    if (stalled) throw new CatchproofError("request_timeout", "The body took over a minute.");
    return concat(...pieces);
  } finally {
    clearTimeout(timer);
    reader?.releaseLock();
  }
}

/** Leases room as bytes arrive, so that claiming a length holds nothing. It never waits while it holds some. */
async function receive(request: Request, leases: Release[]): Promise<Uint8Array<ArrayBuffer>> {
  const length = Number(request.headers.get("content-length") ?? Number.NaN);
  if (length > LIMITS.requestBytes) throw tooLarge();
  if (TRANSFER.isFree(length)) return new Uint8Array(await request.arrayBuffer());
  return collect(request.body, async (size) => {
    while (!TRANSFER.isFree(size) && size > leases.length * LEASE_STEP)
      leases.push(await TRANSFER.lease(LEASE_STEP, leases.length > 0 ? 0 : undefined));
  });
}

function encodingOf(request: Request): "gzip" | "deflate" | undefined {
  const encoding = request.headers.get("content-encoding")?.trim().toLowerCase() || "identity";
  if (encoding === "gzip" || encoding === "deflate") return encoding;
  if (encoding === "identity") return undefined;
  throw new CatchproofError(
    "unsupported_encoding",
    `The content encoding ${quote(encoding)} is not supported; use gzip or none.`,
  );
}

async function readText(request: Request, onLease: (release: Release) => void): Promise<string> {
  const encoding = encodingOf(request);
  const leases: Release[] = [];
  try {
    const sent = await receive(request, leases);
    if (sent.length > LIMITS.requestBytes) throw tooLarge();
    onLease(await WORK.lease(sent.length * (encoding ? BEST_COMPRESSION : 1) * HEAP_PER_BYTE));
    const inflate = encoding && new DecompressionStream(encoding);
    const bytes = inflate ? await collect(new Blob([sent]).stream().pipeThrough(inflate)) : sent;
    // This drops a byte order mark, which is outside whatever is signed.
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } finally {
    for (const release of leases) release();
  }
}

/** `onLease` gets the lease on the memory that the value and the work on it will take. */
export async function readJson(
  request: Request,
  onLease: (release: Release) => void,
): Promise<unknown> {
  const text = await readText(request, onLease).catch(unreadable);
  if (text === "") throw malformed("The request has no body; it needs a JSON document.");
  return parseJson(text, "The request");
}
