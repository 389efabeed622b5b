import { createHash } from "node:crypto";
import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { digestOf } from "../../core/crypto/hash.ts";
import { ValidationError } from "../../core/errors.ts";
import type { Repository } from "../git/git.ts";
import { pathWithin, resolveLinks } from "../process/paths.ts";
import { withSlashes } from "./frames.ts";

/** Contents by path from the repository's root. */
export type Files = ReadonlyMap<string, Buffer>;

/** Reads the test from the working copy, once, so that every revision gets the same bytes. */
export function readTestFiles({ root, prefix }: Repository, given: readonly string[]): Files {
  if (given.length === 0) throw new ValidationError("Name the test's file with --test FILE.");
  return new Map(
    given.map((name) => {
      const file = resolveLinks(resolve(root, prefix, name));
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats?.isFile()) {
        const why = stats
          ? "it is not a file. Repeat --test for each file"
          : "there is no such file in the working copy";
        throw new ValidationError(`--test ${name}: ${why}.`);
      }
      const path = pathWithin(root, file);
      if (!path) throw new ValidationError(`--test ${name}: it lies outside the repository.`);
      return [withSlashes(path), readFileSync(file)];
    }),
  );
}

/** The digest of the canonical JSON of `{path: SHA-256 of the content}`. */
export async function testDigestOf(files: Files): Promise<string> {
  const hashes = [...files].map(([path, content]) => [
    path,
    createHash("sha256").update(content).digest("hex"),
  ]);
  return `sha256:${await digestOf(Object.fromEntries(hashes))}`;
}

const TEST_PATH =
  /(?:^|\/)(?:tests?|__tests__|spec)\/|(?:^|\/)(?:test_[^/]*|conftest\.py)$|(?:[._](?:test|spec)|Tests?)\.\w+$/;

/** Test code is no part of a fix, and breaking it says nothing of how well the code is tested. */
export const isTestCode = (path: string, testFiles: Files): boolean =>
  testFiles.has(path) || TEST_PATH.test(path);
