import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, vi } from "vitest";
import { decodeText, readTextFile, writeTextFile } from "../../../runner/files/text.ts";

const TEXT = "id,answer\r\na,“Zoë” paid 5 €\r\n";
const utf16 = (text) => Buffer.from(text, "utf16le");

describe("decodeText", () => {
  it.each([
    ["UTF-8", Buffer.from(TEXT)],
    ["UTF-8 with a BOM", Buffer.from(`\ufeff${TEXT}`)],
    ["UTF-16LE with a BOM", utf16(`\ufeff${TEXT}`)],
    ["UTF-16BE with a BOM", utf16(`\ufeff${TEXT}`).swap16()],
    ["UTF-16LE", utf16(TEXT)],
    ["UTF-16BE", utf16(TEXT).swap16()],
  ])("reads %s", (_, bytes) => {
    expect(decodeText(bytes, "f")).toBe(TEXT);
  });

  it.each([0, 100_000])("reads Windows-1252 after %i plain lines, and says so", (lines) => {
    const warned = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
    const start = "a,b\n".repeat(lines);
    const bytes = Buffer.from(`${start}id,answer\r\na,\x93Zo\xeb\x94 paid 5 \x80\r\n`, "latin1");
    expect(decodeText(bytes, "f")).toBe(start + TEXT);
    expect(warned.mock.lastCall[0]).toMatch(/^f was read as Windows-1252/);
    warned.mockRestore();
  });

  it.each(["BMI,id\n1,é", "ok \x1b[31m1\x1b[0m", "id,a\n1,x\0y"])("takes %j for text", (text) => {
    expect(decodeText(Buffer.from(text), "f")).toBe(text);
  });

  it.each([
    ["a workbook", Buffer.from("504b03041400", "hex"), /workbook as CSV/],
    ["binary data", Buffer.from([1, 0, 0, 7, 200, 3]), /not a text file/],
    ["UTF-16 cut short", utf16(`\ufeff${TEXT}`).subarray(0, -1), /cut short/],
    ["UTF-8 cut short", Buffer.from("Zoë\né").subarray(0, -1), /UTF-8.*cut short/],
  ])("refuses %s", (_, bytes, message) => {
    expect(() => decodeText(bytes, "f")).toThrow(message);
  });
});

describe("files", () => {
  const folder = mkdtempSync(join(tmpdir(), "catchproof-text-"));
  afterAll(() => rmSync(folder, { recursive: true }));

  it("says why a path cannot be read or written", async () => {
    await expect(readTextFile(join(folder, "none"))).rejects.toThrow(/none: there is no such file/);
    await expect(readTextFile(folder)).rejects.toThrow(/it is a folder/);
    await expect(writeTextFile(folder, "")).rejects.toThrow(/it is a folder/);
  });

  it("replaces a file through its link, keeps its mode and leaves no draft", async () => {
    const [path, link] = [join(folder, "new", "a.txt"), join(folder, "link")];
    await writeTextFile(path, "one", { mode: 0o600 });
    symlinkSync(path, link);
    await writeTextFile(link, "two");
    expect(readFileSync(path, "utf8")).toBe("two");
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(readdirSync(join(folder, "new"))).toEqual(["a.txt"]);
  });
});
