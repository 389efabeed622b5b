import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./cli.ts";

/** Puts what a clone would hold into a folder, with the changes not yet committed, after `npm ci`. */
export function copyCheckout(folder) {
  const listed = execFileSync(
    "git",
    ["ls-files", "-z", "--cached", "--others", "--exclude-standard"],
    {
      cwd: ROOT,
      encoding: "utf8",
    },
  );
  for (const path of listed.split("\0")) {
    if (path && existsSync(join(ROOT, path)))
      cpSync(join(ROOT, path), join(folder, path), { recursive: true });
  }
  linkPackages(folder);
}

/** Links each package by itself, so that nothing done in the folder can empty the real one. */
export function linkPackages(folder) {
  const [installed, linked] = [ROOT, folder].map((path) => join(path, "node_modules"));
  mkdirSync(join(linked, ".bin"), { recursive: true });
  const programs = readdirSync(join(installed, ".bin")).map((name) => `.bin/${name}`);
  for (const name of [...readdirSync(installed).filter((name) => name[0] !== "."), ...programs])
    symlinkSync(join(installed, name), join(linked, name));
}
