import type { ChangedSource } from "./fix.ts";

/** Each kind of file that lists packages, with what finds a name and its version there. */
const LISTS: [file: RegExp, pin: RegExp][] = [
  [
    /(?:^|\/)(?:package\.json|pyproject\.toml|setup\.(?:cfg|py)|Pipfile|[\w-]*(?:requirements|constraints)(?:\/[^/]*|[^/]*)\.(?:txt|in))$/,
    /(?<![\w@./-])(?!version\b)([@\w./-]+)(?:": *"| *[=~>]=| = ")[\^~>= ]*(\d[\w.]*)/g,
  ],
  [
    /(?:^|\/)(?:uv|poetry|pdm)\.lock$/,
    /^name = "(.+)"\s+version = "(.+)"(?!\s+source = \{ (?:editable|virtual))/gm,
  ],
  [/(?:^|\/)package-lock\.json$/, /node_modules\/((?:@[^/"]+\/)?[^/"]+)": \{\s+"version": "(.+)"/g],
  [/(?:^|\/)yarn\.lock$/, /^"?(@?[^@\s"]+)@.*:\s+version:? "?([\w.-]+)/gm],
  [/(?:^|\/)pnpm-lock\.yaml$/, /^ {2}['/]?(@?[^@\s']+)@(\d[\w.-]*)/gm],
];

/** The packages of which the fix asks for another version, or for none. Other languages fetch each revision's own. */
export function repinned({
  path,
  before,
  after,
}: Pick<ChangedSource, "path" | "before" | "after">): string[] {
  const [, pin] = LISTS.find(([file]) => file.test(path)) ?? [];
  if (!pin) return [];
  const kept = new Set(
    [...`${after}`.matchAll(pin)].map(([, name, version]) => `${name} ${version}`),
  );
  return [...`${before}`.matchAll(pin)].flatMap(([, name = "", version]) =>
    kept.has(`${name} ${version}`) ? [] : name,
  );
}
