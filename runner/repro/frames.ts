import { posix } from "node:path";
import type { Frame } from "../../schemas/repro.ts";
import type { TraceFrame } from "./trace.ts";

export interface Layout {
  /** The checkout's absolute path. */
  root: string;
  /** Where the command ran, relative to `root`. */
  prefix: string;
  /** The repository's files, relative to `root`. */
  files: ReadonlySet<string>;
}

export const withSlashes = (path: string): string => path.replaceAll("\\", "/");

function fromUrl(path: string): string {
  if (!path.includes("file://")) return path;
  const plain = path.replace(/^.*file:\/\/(?:\/(?=[A-Za-z]:))?/, "").replace(/\?.*$/, "");
  try {
    return decodeURIComponent(plain);
  } catch {
    return plain;
  }
}

function locate(
  { path, partial }: TraceFrame,
  { root, prefix, files }: Layout,
): string | undefined {
  if (partial) {
    const matches = [...files].filter((file) => `/${file}`.endsWith(`/${path}`));
    return matches.length === 1 ? matches[0] : undefined;
  }
  const spelled = withSlashes(fromUrl(path));
  const inside = `${withSlashes(root)}/`;
  // vitest puts a function's name before the path, and either may hold spaces.
  const words = spelled.split(" ");
  return words
    .map((_, skipped) => words.slice(skipped).join(" "))
    .filter((rest) => rest.startsWith(inside) || !posix.isAbsolute(rest))
    .flatMap((rest) =>
      rest.startsWith(inside) ? [rest.slice(inside.length)] : [posix.join(prefix, rest), rest],
    )
    .find((candidate) => files.has(candidate));
}

/** Keeps the frames that lie in the repository, under the repository's own paths. */
export function repositoryFrames(frames: readonly TraceFrame[], layout: Layout): Frame[] {
  const located = new Map<string, string | undefined>();
  return frames.flatMap((frame) => {
    if (!located.has(frame.path)) located.set(frame.path, locate(frame, layout));
    const path = located.get(frame.path);
    return path === undefined ? [] : [{ path, line: frame.line }];
  });
}
