import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { digestOf } from "../../core/crypto/hash.ts";
import { ValidationError } from "../../core/errors.ts";
import { quote } from "../../core/text/format.ts";
import type { FileChange } from "../git/diff.ts";
import type { Repository } from "../git/git.ts";
import { pathWithin, resolveLinks } from "../process/paths.ts";
import { withSlashes } from "./frames.ts";

export interface TestFile {
  /** For a symbolic link, its target. */
  content: Buffer;
  mode: number;
  isLink: boolean;
}

/** Files by their path from the repository's root. Null is a file that must not be there. */
export type Files = ReadonlyMap<string, TestFile | null>;

/** The tests, as they are put into every revision. */
export interface SharedTests {
  files: Files;
  /** Rust keeps tests inside its sources. These take the place of each file's own. */
  inline: ReadonlyMap<string, string>;
  /** The files whose tests are run. With none, it is the whole suite. */
  chosen: readonly string[];
}

export const NO_TESTS: SharedTests = { files: new Map(), inline: new Map(), chosen: [] };

export function readEntry(root: string, path: string): TestFile | null {
  const file = join(root, path);
  try {
    const stats = lstatSync(file);
    const isLink = stats.isSymbolicLink();
    return {
      content: isLink ? readlinkSync(file, "buffer") : readFileSync(file),
      mode: stats.mode,
      isLink,
    };
  } catch {
    return null;
  }
}

/** Reads the user's test files from the working copy, once, so that every revision gets the same bytes. */
export function readNamedTests({ root, prefix }: Repository, names: readonly string[]): Files {
  return new Map(
    names.map((name) => {
      const file = resolveLinks(resolve(root, prefix, name));
      const stats = statSync(file, { throwIfNoEntry: false });
      const path = pathWithin(root, file);
      const refuse = (why: string): Error =>
        new ValidationError(`The test file ${quote(name)} ${why}.`);
      if (!stats) throw refuse("is not in the working copy");
      if (!stats.isFile()) throw refuse("is not a file. Name each file by itself");
      if (!path) throw refuse("lies outside the repository");
      return [withSlashes(path), readEntry(root, path)];
    }),
  );
}

/**
 * A helper, fixture or snapshot that comes with the fix can flip a test all by itself, so every
 * revision gets the fixed one's. `root` is a copy of that revision.
 */
export function readChangedTests(changes: readonly FileChange[], root: string): Files {
  const paths = changes
    .filter(
      ({ role, path }) =>
        (role === "test" || role === "support") && !path.includes("node_modules/"),
    )
    .flatMap(({ path, oldPath }) => [oldPath, path]);
  return new Map(paths.map((path) => [path, readEntry(root, path)]));
}

const sha256 = (content: Buffer | string): string =>
  createHash("sha256").update(content).digest("hex");

/** The digest of the canonical JSON of `{path: SHA-256 of the content}`. */
export async function testDigestOf({ files, inline }: SharedTests): Promise<string> {
  const hashes = [
    ...[...inline].map(([path, text]) => [path, sha256(text)]),
    ...[...files].map(([path, file]) => [path, file && sha256(file.content)]),
  ];
  return `sha256:${await digestOf(Object.fromEntries(hashes))}`;
}

/** The text of each file that holds tests. */
export const textsOf = ({ files, inline }: SharedTests): Map<string, string> =>
  new Map([
    ...inline,
    ...[...files].flatMap(([path, file]) => (file ? [[path, `${file.content}`] as const] : [])),
  ]);
