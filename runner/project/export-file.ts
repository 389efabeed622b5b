import { createHash } from "node:crypto";
import { open } from "node:fs/promises";
import { CatchproofError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { EXPORT_FORMAT, ExportHeader, ExportRows } from "../../schemas/move.ts";
import { writeTextFile } from "../files/text.ts";

// An export is JSON Lines: a header, pages of rows, and the SHA-256 of the lines before the last.

export async function writeExport(
  path: string,
  documents: AsyncIterable<ExportHeader | ExportRows>,
): Promise<void> {
  async function* lines(): AsyncGenerator<string> {
    const hash = createHash("sha256");
    for await (const document of documents) {
      const line = `${JSON.stringify(document)}\n`;
      hash.update(line);
      yield line;
    }
    yield `${JSON.stringify({ sha256: hash.digest("hex") })}\n`;
  }
  await writeTextFile(path, lines(), { mode: 0o600 });
}

async function* linesOf(path: string): AsyncGenerator<string> {
  const file = await open(path);
  try {
    let rest = "";
    // Not readline, which also breaks at the line separators that JSON leaves unescaped.
    for await (const chunk of file.createReadStream({ encoding: "utf8" })) {
      const lines = (rest + chunk).split("\n");
      rest = lines.pop() as string;
      for (const line of lines) yield line.replace(/^\uFEFF|\r$/g, "");
    }
    if (rest !== "") yield rest;
  } finally {
    await file.close();
  }
}

/** Checks the whole file before any of it is used, and gives its header and a way to its pages. */
export async function readExport(
  path: string,
): Promise<{ header: ExportHeader; pages: AsyncIterable<ExportRows> }> {
  const hash = createHash("sha256");
  let first: string | undefined;
  let last: string | undefined;
  for await (const line of linesOf(path)) {
    if (line === "") continue;
    if (last !== undefined) hash.update(`${last}\n`);
    first ??= line;
    last = line;
  }
  if (!first?.includes(EXPORT_FORMAT))
    throw new CatchproofError("bad_file", `${path} is not an export that this release can read.`);
  if (last !== JSON.stringify({ sha256: hash.digest("hex") })) {
    throw new CatchproofError(
      "bad_file",
      `${path} is cut short or has been changed. Export it again; the source keeps the project.`,
    );
  }
  async function* pages(): AsyncGenerator<ExportRows> {
    for await (const line of linesOf(path)) {
      if (line !== "" && line !== first && line !== last)
        yield validate(ExportRows, JSON.parse(line), path);
    }
  }
  return { header: validate(ExportHeader, JSON.parse(first), path), pages: pages() };
}
