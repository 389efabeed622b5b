import { type Bytes, utf8 } from "../../core/crypto/bytes.ts";
import { type Release, STALL_MS, TRANSFER } from "../memory.ts";

/** Stored text that is read only when the caller is ready for it. */
export interface Deferred {
  bytes: number;
  read(): Promise<string>;
}

export type Pieces = Iterable<string | Deferred> | AsyncIterable<string | Deferred>;

const SLICE_BYTES = 64 * 1024;

/** Gives a piece in slices, so that its lease lasts until the caller has really taken it. */
function* slicesOf(bytes: Bytes): Generator<Bytes> {
  for (let at = 0; at < bytes.length; at += SLICE_BYTES) yield bytes.slice(at, at + SLICE_BYTES);
}

/** Holds one piece at a time, under a lease. A caller who stalls on a piece loses the connection. */
function streamOf(pieces: Pieces, held: Release = () => {}): ReadableStream<Bytes> {
  let release = held;
  let timer: ReturnType<typeof setTimeout> | undefined;
  const letGo = (): void => {
    clearTimeout(timer);
    release();
  };
  async function* send(onStall: () => void): AsyncGenerator<Bytes> {
    try {
      for await (const piece of pieces) {
        if (typeof piece !== "string") release = await TRANSFER.lease(piece.bytes, STALL_MS);
        timer = setTimeout(onStall, STALL_MS);
        yield* slicesOf(utf8(typeof piece === "string" ? piece : await piece.read()));
        letGo();
      }
    } finally {
      letGo();
    }
  }
  let slices: AsyncGenerator<Bytes>;
  return new ReadableStream(
    {
      start(controller) {
        slices = send(() => {
          controller.error(new Error("The caller stopped reading."));
          slices.return(undefined);
        });
      },
      async pull(controller) {
        const { done, value } = await slices.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel() {
        letGo();
        slices.return(undefined);
      },
    },
    { highWaterMark: 0 },
  );
}

/** For an answer that was worked out whole. Call it while that work's own lease is held. */
export async function bodyOf(text: string): Promise<BodyInit> {
  if (TRANSFER.isFree(text.length)) return text;
  const release = await TRANSFER.lease(text.length);
  // Taken out of its list, so that the text is gone once it has been encoded.
  const once = [text];
  return streamOf(
    (function* () {
      yield once.pop() as string;
    })(),
    release,
  );
}

const sizeOf = (piece: string | Deferred): number =>
  typeof piece === "string" ? piece.length : piece.bytes;

/** A short answer is read whole before it is sent, so that a failure can still have its status. */
export async function bodyFrom(pieces: Pieces): Promise<BodyInit> {
  // Most answers are a short list, and a generator around it would slow every one of them.
  const rest = Array.isArray(pieces)
    ? (pieces as (string | Deferred)[]).values()
    : (async function* () {
        yield* pieces;
      })();
  let text = "";
  for (let next = await rest.next(); !next.done; next = await rest.next()) {
    const piece = next.value;
    if (!TRANSFER.isFree(text.length + sizeOf(piece)))
      return streamOf(
        (async function* () {
          yield* [text, piece];
          yield* rest;
        })(),
      );
    text += typeof piece === "string" ? piece : await piece.read();
  }
  return text;
}
