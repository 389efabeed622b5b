import { basename } from "node:path";
import { statesNewName } from "../../core/kinds/repro/new-name.ts";
import type { ReproEvidence, ReproPlan } from "../../schemas/repro.ts";
import type { Hunk } from "../git/diff.ts";
import { isCode } from "../git/roles.ts";
import { asComments, asIdleText, hasComments } from "../syntax/comments.ts";
import { withDeadCode } from "../syntax/dead-code.ts";
import { languageOf } from "../syntax/parse.ts";
import { mayInspect, withTraps } from "../syntax/traps.ts";
import type { Attempt, Checkout } from "./checkout.ts";
import { type ChangedSource, codeOf, type Fix } from "./fix.ts";
import { textsOf } from "./shared-tests.ts";

// A test that searches the source for the fix's text tells the revisions apart without running the
// code. It gives itself away when each revision holds the other's lines as comments.

/** What these hold often reaches the output, comments and all. A PHP file may end outside its code. */
const SHOWS_ITS_COMMENTS =
  /\.(?:html?|xml|svg|css|php|astro|ejs|erb|hbs|handlebars|mustache|njk|j2|jinja2?|twig|liquid|tmpl|tpl)$/;

/** A compiler may refuse a file of comments alone, and an `__init__.py` acts just by being there. */
const canBeHollow = (path: string): boolean =>
  !/\.(?:go|rs|java|vue|svelte)$|(?:^|\/)__init__\.py$/.test(path);

/** The lines once as comments, and once just as they are, for patterns that span or anchor lines. */
const trailer = (path: string, lines: readonly string[]): string =>
  `\n${asComments(path, ["", ...lines]).join("\n")}\n${languageOf(path) ? asIdleText(path, lines) : ""}`;

/** Puts lines, as comments, where they would go, for a test that reads one function's text. */
export async function inPlace(
  path: string,
  content: Buffer,
  hunks: readonly Pick<Hunk, "oldStart" | "added">[],
): Promise<Buffer> {
  const text = content.toString();
  if (!languageOf(path) || !content.equals(Buffer.from(text))) return content;
  const lines = text.split("\n");
  for (const { oldStart, added } of hunks.toReversed())
    lines.splice(oldStart - 1, 0, ...asComments(path, added));
  const commented = lines.join("\n");
  // Inside a string they would be no comments.
  const [was, is] = await Promise.allSettled([codeOf(path, text), codeOf(path, commented)]);
  return was.status === "fulfilled" && is.status === "fulfilled" && was.value === is.value
    ? Buffer.from(commented)
    : content;
}

/** Puts a whole text, as comments, before a file's own lines, for a test that looks at their order. */
function headedBy(path: string, content: Buffer, text: string): Buffer {
  if (!languageOf(path)) return content;
  const [opening = ""] = /^\ufeff?(?:#![^[].*\n)?(?:#.*coding[:=].*\n)?/.exec(`${content}`) ?? [];
  // Python would take `encoding=` in one of the first two lines for the file's own.
  const comments = `${opening}${asComments(path, ["", "", ...text.split(/\r\n?|[\n\u2028\u2029]/)]).join("\n")}\n`;
  return Buffer.concat([Buffer.from(comments), content.subarray(Buffer.byteLength(opening))]);
}

export async function runCommented(
  { buggy, fixed }: Record<"buggy" | "fixed", Checkout>,
  plan: ReproPlan,
  sources: readonly ChangedSource[],
  warn: (text: string) => void,
): Promise<ReproEvidence["commented"]> {
  const tests = [...textsOf(fixed.tests).values()];
  const edits = { buggy: new Map<string, Buffer>(), fixed: new Map<string, Buffer>() };
  for (const { path, oldPath, before, after, hunks } of sources) {
    const isOpened = tests.some((test) => mayInspect(test, path));
    // Only a parser can place lines just as they are, where they do nothing.
    if (isOpened && !(after && languageOf(path)))
      warn(
        `A test seems to read ${path}. Check that it does more than search the file for the fix.`,
      );
    if (!after || !hasComments(path) || (SHOWS_ITS_COMMENTS.test(path) && !isOpened)) continue;
    if (!before) {
      const hollow =
        (/^package [\w.;]+/m.exec(`${after}`)?.[0] ?? "") + trailer(path, `${after}`.split("\n"));
      // Unless the plan says that the missing file is itself the bug.
      if ((isOpened || (isCode(path) && canBeHollow(path))) && !statesNewName(plan))
        edits.buggy.set(path, Buffer.from(hollow));
      continue;
    }
    const comments = (side: "added" | "removed"): Buffer =>
      Buffer.from(
        trailer(
          path,
          hunks.flatMap((hunk) => hunk[side]),
        ),
      );
    const older = await withDeadCode(oldPath, await inPlace(oldPath, before, hunks), `${after}`);
    const newer = await withDeadCode(path, after, `${before}`);
    edits.buggy.set(
      oldPath,
      Buffer.concat([headedBy(oldPath, older, `${after}`), comments("added")]),
    );
    edits.fixed.set(path, Buffer.concat([newer, comments("removed")]));
  }
  if (edits.buggy.size === 0) return undefined;
  const runWith = (checkout: Checkout, files: Map<string, Buffer>) =>
    checkout.run(plan, {
      edit(workspace) {
        for (const [path, content] of files) workspace.write(path, content);
      },
    });
  return { buggy: await runWith(buggy, edits.buggy), fixed: await runWith(fixed, edits.fixed) };
}

/** A run of the fixed revision whose changed code throws, if a test may take that code apart. */
export async function runTrapped(
  fixed: Checkout,
  plan: ReproPlan,
  { sources, changedCode }: Fix,
  { report }: Attempt,
): Promise<ReproEvidence["trapped"]> {
  const tests = [...textsOf(fixed.tests).values()];
  const changed = sources.filter(({ path }) => changedCode.includes(path));
  if (!changed.some(({ path, after }) => tests.some((test) => mayInspect(test, path, `${after}`))))
    return undefined;
  const edits = new Map<string, string>();
  const mayMatter = ({ path }: ChangedSource): boolean =>
    isCode(path) || tests.some((test) => test.includes(basename(path)));
  for (const { path, before, after } of changed.filter(mayMatter)) {
    const trapped = after && (await withTraps(path, `${after}`, `${before ?? ""}`));
    if (!trapped) return undefined;
    edits.set(path, trapped);
  }
  return fixed.run(plan, {
    only: report?.tests.filter(({ id }) => plan.tests.includes(id)),
    edit(workspace) {
      for (const [path, content] of edits) workspace.write(path, content);
    },
  });
}
