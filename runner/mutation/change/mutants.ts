import { existsSync, lstatSync, readFileSync } from "node:fs";
import { basename, extname, join } from "node:path";
import { quote } from "../../../core/text/format.ts";
import type { MutatedChange } from "../../../schemas/mutation.ts";
import { addedLines, type FileChange, type Hunk } from "../../git/diff.ts";
import { isCode, mayBeProduct, mayBePublic, roleByName } from "../../git/roles.ts";
import { excusesIn } from "../../syntax/excuses.ts";
import { linesLeftAlone } from "../../syntax/left-alone.ts";
import {
  applyMutant,
  MOST_ON_A_LINE,
  mutantsByLine,
  type Replacement,
  type SourceMutant,
} from "../../syntax/mutants.ts";
import { languageOf, parseSource } from "../../syntax/parse.ts";
import {
  changedLines,
  droppedStatements,
  gainsCall,
  isRewording,
  namesIn,
  standsAlone,
} from "./hunk-parts.ts";
import { movesIn } from "./moves.ts";
import { oldImportsFor } from "./old-imports.ts";
import { undoHunk } from "./undo.ts";

export interface PlacedMutant extends SourceMutant {
  path: string;
  source: string;
  imports: Replacement[];
}

export interface ChangeMutants extends Pick<MutatedChange, "excuses" | "unparsed"> {
  /** One list for each changed line or hunk, the most telling first. */
  byPlace: PlacedMutant[][];
}

const DECLARATIONS = /\.(?:d\.[cm]?ts|pyi)$/;
const OTHERS_WORK = /^(?!(?:.*\/)?(?:src|lib)\/)(?:.*\/)?(?:vendor|dist|\.github)\/|\.min\.js$/;
/** Only at the root of a package: deeper down, `docs` is as likely to be a page of the product. */
const EXAMPLES_AND_SETTINGS =
  /^(?:(?:docs?|_?examples?|bench(?:es|marks?)?|fuzz)\/|(?:[\w.-]+\.config\.\w+|\.\w+rc\.\w+|(?:setup|noxfile)\.py|build\.rs)$)/;
const MANIFESTS = ["package.json", "pyproject.toml", "setup.py", "go.mod", "Cargo.toml", "pom.xml"];
const BESIDE = "Its path marks the file as an example, a tool's settings or others' work.";
const FOR_TESTS = "The file was taken to belong to the tests.";
const NO_PARSER = "No parser reads this kind of file.";
const GENERATED = /^\W*(?:Code generated .* DO NOT EDIT|@generated\b)/m;
/** Without these, a change in such a language would seem to have nothing to mutate. */
const OTHER_CODE =
  /\.(?:dart|exs?|erl|lua|hs|ml|clj[cs]?|zig|mm?|p[lm]|[rR]|jl|cxx|fs|sol|ps1|bash|zsh|astro|cu)$/;
/** Settings, data and styles. A file of any other kind may hold logic, as SQL and templates do. */
const DATA =
  /(?:^|\/)(?:[^./]*|\.[^/]*)$|\.(?:json\w*|ya?ml|toml|ini|cfg|conf|properties|lock|sum|mod|work|in|txt|[ct]sv|xml|html?|s?css|less|svg|po|map|typed)$/;

/** Data that the code may load, as against the settings of tools and the lists of packages. */
const PRODUCTS_DATA =
  /^(?!(?:.*\/)?(?:\.|(?:[\w.-]*-lock|[tj]sconfig[\w.-]*)\.\w+$|setup\.cfg$|(?:[\w.-]*(?:requirements|constraints)[\w./-]*|[A-Z]+)\.txt$)).*\.(?:json\w*|ya?ml|toml|ini|cfg|conf|properties|xml|txt|[ct]sv)$/;
const IS_DATA = "No mutant is made of data.";

const PAGE_LOGIC = /\{%|\{\{|<%|<script\b(?![^>]*\bsrc=)|\s(?:\*ng|th:|v-|x-|on)[\w-]+=/i;

const isScript = (path: string): boolean =>
  !extname(path) && !path.includes("/.husky/") && readFileSync(path, "latin1").startsWith("#!");

/** Code that no one writes tests for. */
function isBesideTheProduct(root: string, path: string): boolean {
  const parts = path.split("/");
  const isPackage = (depth: number): boolean =>
    depth === 0 || MANIFESTS.some((name) => existsSync(join(root, ...parts.slice(0, depth), name)));
  return (
    OTHERS_WORK.test(path) ||
    parts.some((_, at) => EXAMPLES_AND_SETTINGS.test(parts.slice(at).join("/")) && isPackage(at))
  );
}

/** The line that marks a file as generated. A change cannot give that mark to existing code. */
function generatedAt(file: FileChange, source: string): number | undefined {
  const line =
    1 +
    source
      .slice(0, 1000)
      .split("\n")
      .findIndex((text) => GENERATED.test(text));
  const wasMarked = file.hunks.some(({ removed }) => removed.some((text) => GENERATED.test(text)));
  const isNewMark = file.status !== "added" && !wasMarked && addedLines(file).includes(line);
  return line === 0 || isNewMark ? undefined : line;
}

const nameLines = (lines: readonly number[]): string =>
  `${lines.slice(0, 20).join(", ")}${lines.length > 20 ? " and more" : ""}`;

interface Note {
  line: number;
  reason: string;
}

/** One note for several lines, at the first of them. */
function noteOn([line, ...more]: readonly number[], reason: string, lead: string): Note[] {
  const others = more.length > 0 ? `, ${lead}: ${nameLines(more)}` : "";
  return line === undefined ? [] : [{ line, reason: `${reason}${others}.` }];
}

async function mutantsOfFile(
  file: FileChange,
  source: string,
): Promise<Omit<ChangeMutants, "unparsed">> {
  const { path } = file;
  const root = await parseSource(path, source);
  const excuses = excusesIn(root, source);
  const isExcused = (line: number): boolean => excuses.some((excuse) => excuse.line === line);
  const added = addedLines(file);
  const wanted = added.filter((line) => !isExcused(line));
  const byLine = await mutantsByLine(path, source, wanted);
  let byPlace = byLine.map((mutants) => mutants.slice(0, MOST_ON_A_LINE));
  const crowded = byLine.flatMap(({ length, [MOST_ON_A_LINE]: next }) =>
    next
      ? {
          line: next.line,
          reason: `Only ${MOST_ON_A_LINE} of this line's ${length} mutants were made. Split it to have the rest.`,
        }
      : [],
  );
  const hunks = file.status === "added" ? [] : file.hunks;
  const bare = new Set(linesLeftAlone(root, wanted, byPlace.flat()));
  // A catch of several lines at once speaks for no one of them.
  const joint = new Set<SourceMutant>();
  const imports = new Map<SourceMutant, Replacement[]>();
  const unseen: number[] = [];
  const gaps: number[] = [];
  const mutated = new Set(byPlace.flat().flatMap(({ line, isCrude }) => (isCrude ? [] : line)));
  const names = namesIn(source);
  const needsOwnUndo = (part: Hunk, whole: Hunk): boolean =>
    bare.has(part.newStart) ||
    (isRewording(part) && (!mutated.has(part.newStart) || standsAlone(part, whole, names)));
  const lineParts = hunks.flatMap((hunk) =>
    changedLines(hunk).filter((part) => needsOwnUndo(part, hunk)),
  );
  const dropped = droppedStatements(hunks, names);
  const parts = [
    ...dropped.filter(({ isReplaced, isUnsure }) => !isReplaced && !isUnsure),
    ...lineParts,
  ];
  for (const hunk of [...hunks, ...parts, ...movesIn(hunks, source, root)]) {
    const own = addedLines({ ...file, hunks: [hunk] });
    if (excuses.some(({ line, writtenAt }) => own.includes(line) || own.includes(writtenAt)))
      continue;
    const lines = [hunk.newStart, ...own];
    const undone = await undoHunk(path, source, root, hunk);
    if (undone === "unseen" && !byPlace.flat().some(({ line }) => own.includes(line)))
      (own.length > 0 ? unseen : gaps).push(Math.max(1, hunk.newStart));
    if (!undone || undone === "unseen") continue;
    if (hunk.added.length > 1) joint.add(undone);
    imports.set(undone, oldImportsFor(source, hunk, hunks));
    // An operator may happen to bring the old line back, and one gap would be listed twice.
    const old = applyMutant(source, undone);
    const differs = (mutant: SourceMutant): boolean =>
      !lines.includes(mutant.line) || applyMutant(source, mutant) !== old;
    byPlace = [...byPlace.map((mutants) => mutants.filter(differs)), [undone]];
  }
  const single = byPlace.flat().filter((mutant) => !joint.has(mutant));
  const alone = [...new Set([...linesLeftAlone(root, wanted, single), ...unseen])].sort(
    (a, b) => a - b,
  );
  const unmutated = [
    ...noteOn(alone, "No mutant was made of this line", "nor of these"),
    ...noteOn(gaps, "No mutant brings back what was removed before this line", "nor before these"),
  ];
  const reworded = hunks.flatMap((hunk) =>
    changedLines(hunk).filter((part) => gainsCall(part, hunk) && !alone.includes(part.newStart)),
  );
  const replaced = new Map<string, Note>();
  for (const part of [...dropped.filter((one) => !parts.includes(one)), ...reworded]) {
    const [first = ""] = part.removed;
    if (lineParts.some(({ removed }) => part.removed.includes(removed[0] as string))) continue;
    const isSure = "isUnsure" in part && !part.isUnsure;
    const undone = isSure || (await undoHunk(path, source, root, part));
    if (undone === null || undone === "unseen" || replaced.has(first)) continue;
    replaced.set(first, {
      line: part.newStart,
      reason: `This took the place of ${quote(first.trim())}, which is undone only with the lines around it.`,
    });
  }
  // An old excuse was written for what its line used to say.
  const written = excuses.filter(
    ({ line, writtenAt }) => added.includes(writtenAt) || added.includes(line),
  );
  return {
    byPlace: byPlace.map((mutants) =>
      mutants.map((mutant) => ({ ...mutant, path, source, imports: imports.get(mutant) ?? [] })),
    ),
    excuses: [...written, ...unmutated, ...replaced.values(), ...crowded].map(
      ({ line, reason }) => ({
        path,
        line,
        reason,
      }),
    ),
  };
}

/** Every mutant of the lines that a change touched, outside its tests. */
export async function mutantsOfChange(
  root: string,
  files: readonly FileChange[],
): Promise<ChangeMutants> {
  const all: ChangeMutants = { byPlace: [], excuses: [], unparsed: [] };
  const others: string[] = [];
  for (const file of files) {
    const { path, role, status, hunks } = file;
    // Something may have loaded it by its name alone.
    if (status === "deleted" && role === "source" && isCode(path))
      all.excuses.push({ path, line: 1, reason: "The file was deleted." });
    if (status === "deleted" || hunks.length === 0) continue;
    if (!lstatSync(join(root, path)).isFile()) continue;
    const read = (): string => readFileSync(join(root, path), "utf8");
    if (role !== "source" && !mayBePublic(path, read)) {
      const isOnlyMentioned = role === "support" && roleByName(path) === "source";
      if (
        mayBeProduct(path, read) ||
        (isOnlyMentioned && (!DATA.test(path) || isScript(join(root, path))))
      )
        all.excuses.push({ path, line: addedLines(file)[0] ?? 1, reason: FOR_TESTS });
      continue;
    }
    if (DECLARATIONS.test(path)) continue;
    if (!isCode(path) && !OTHER_CODE.test(path) && !isScript(join(root, path))) {
      if (!DATA.test(path) || (/\.html?$/.test(path) && PAGE_LOGIC.test(read()))) others.push(path);
      else if (PRODUCTS_DATA.test(path) && !MANIFESTS.includes(basename(path)))
        all.excuses.push({ path, line: addedLines(file)[0] ?? 1, reason: IS_DATA });
      continue;
    }
    if (isBesideTheProduct(root, path)) {
      all.excuses.push({ path, line: addedLines(file)[0] ?? 1, reason: BESIDE });
      continue;
    }
    const source = read();
    const line = generatedAt(file, source);
    if (!languageOf(path)) all.unparsed.push(path);
    else if (line) all.excuses.push({ path, line, reason: "The file is marked as generated." });
    else {
      const { byPlace, excuses } = await mutantsOfFile(file, source);
      all.byPlace = all.byPlace.concat(byPlace);
      all.excuses.push(...excuses);
    }
  }
  // They make a pass partial, but a change of nothing else is no reason to stop a pipeline.
  if (all.byPlace.flat().length > 0) all.unparsed.push(...others);
  else all.excuses.push(...others.map((path) => ({ path, line: 1, reason: NO_PARSER })));
  return all;
}

/** Gives every place its first mutant before any gets a second. A round that does not fit is thinned evenly. */
export function withinBudget<Mutant>(byPlace: readonly Mutant[][], budget: number): Mutant[] {
  const chosen: Mutant[] = [];
  for (let rank = 0; chosen.length < budget; rank++) {
    const round = byPlace.flatMap((mutants) => mutants.slice(rank, rank + 1));
    if (round.length === 0) break;
    const count = Math.min(round.length, budget - chosen.length);
    for (let at = 0; at < count; at++)
      chosen.push(round[Math.floor(((at + 0.5) * round.length) / count)] as Mutant);
  }
  return chosen;
}
