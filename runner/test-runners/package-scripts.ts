import { basename } from "node:path";
import { parse } from "shell-quote";
import type { Project } from "./adapter.ts";

export interface Manifest {
  scripts?: Record<string, string>;
  dependencies?: Record<string, string>;
  devDependencies?: Record<string, string>;
  main?: unknown;
  module?: unknown;
  exports?: unknown;
  bin?: unknown;
}

export function readManifest(project: Project): Manifest | null {
  try {
    return JSON.parse(project.read("package.json"));
  } catch {
    return null;
  }
}

/** `node_modules/vitest/vitest.mjs` and `vitest@4` give `vitest`. A script for a shell gives none. */
export const programOf = (word: string): string =>
  /\s/.test(basename(word))
    ? ""
    : basename(word).replace(/^_|(?:\.(?:[cm]?js|cmd|bat|exe)|@.*|-3)$/g, "");

/** The commands of a shell line, each as its words, less where its output goes. */
export function commandsIn(line: string): string[][] {
  const commands: string[][] = [[]];
  let isTarget = false;
  for (const part of parse(line.replace(/\s[12]>/g, " >"))) {
    const redirects = typeof part !== "string" && "op" in part && /^[<>]/.test(part.op);
    if (!isTarget && !redirects) {
      if (typeof part === "string") commands.at(-1)?.push(part);
      else if ("pattern" in part) commands.at(-1)?.push(part.pattern);
      else commands.push([]);
    }
    isTarget = redirects;
  }
  return commands.filter((words) => words.length > 0);
}

/** A command less the variables that it is given. */
export const bare = (words: readonly string[]): string[] =>
  words.slice(
    Math.max(
      0,
      words.findIndex((word) => !/^(?:(?:cross-)?env$|\w+=)/.test(word)),
    ),
  );

const SCRIPT_RUNNERS = /^(?:npm|pnpm|yarn|npm-run-all2?|run-[sp])$/;

/** Every command that `npm run NAME` leads to, in order, through the scripts that it calls. */
export function commandsOf({ scripts = {} }: Manifest, name: string, seen = [name]): string[][] {
  const line = [scripts[`pre${name}`], scripts[name]].filter(Boolean).join(" && ");
  return commandsIn(line).flatMap((words) => {
    const at = words.findIndex((word) => SCRIPT_RUNNERS.test(word));
    const called = words
      .slice(at + 1)
      .filter((word) => at >= 0 && Object.hasOwn(scripts, word) && !seen.includes(word));
    if (called.length === 0) return [words];
    const variables = words.slice(0, at).filter((word) => /^\w+=/.test(word));
    const inner = called
      .flatMap((next) => commandsOf({ scripts }, next, [...seen, next]))
      .map((command) => (variables.length > 0 ? ["env", ...variables, ...command] : command));
    // What follows the script's name joins its last command, though npm wants `--` first.
    const named = words.indexOf(called[0] as string);
    const isDirect = /^(?:yarn|pnpm)(?: run)?$/.test(
      words
        .slice(at, named)
        .filter((word) => !word.startsWith("-"))
        .join(" "),
    );
    const from = isDirect ? named : words[at] === "npm" ? words.indexOf("--", named) : -1;
    if (from >= 0) inner.at(-1)?.push(...words.slice(from + 1).filter((word) => word !== "--"));
    return inner;
  });
}
