import { normalize, resolve } from "node:path";
import { option, ValidationError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { nameSome } from "../../core/text/format.ts";
import { REVISION_ROLES, ReproPlan } from "../../schemas/repro.ts";
import { replacedLines } from "../git/diff.ts";
import { askGit, fields, git, openRepository } from "../git/git.ts";
import { isCode, roleByName } from "../git/roles.ts";
import { mayHoldTestSettings, splitManifest } from "../git/test-settings.ts";
import { findTestRunner } from "../test-runners/index.ts";
import { Checkout, type RunSettings } from "./checkout.ts";
import { type ChangedSource, type Fix, readFix } from "./fix.ts";
import { regeneratedCode } from "./generated.ts";
import { editsRustDocs } from "./inline-tests.ts";
import { mayBeHelper } from "./lone-helpers.ts";
import { movedExports, movedMocks, passedThrough } from "./moved-names.ts";
import { newParameters } from "./new-parameters.ts";
import { REPRO_DEFAULTS, type ReproOptions } from "./options.ts";
import { changedPrograms } from "./programs.ts";
import type { Checkouts } from "./rerun.ts";
import { compareRevisions } from "./revisions.ts";
import { importedByBoth } from "./shared-imports.ts";
import {
  type Files,
  readChangedTests,
  readNamedTests,
  type SharedTests,
  testDigestOf,
  textsOf,
} from "./shared-tests.ts";
import { repinned } from "./upgrades.ts";

/** A reproduction that is ready to run. */
export interface Prepared {
  settings: RunSettings;
  revisions: ReproPlan["revisions"];
  checkouts: Checkouts;
  /** The test files that the user named. */
  named: Files;
  tests: SharedTests;
  fix: Fix;
}

/** A commit holds no submodule's files, so the copies take them from the working tree, unless the fix moves one. */
async function submodulesOf(root: string): Promise<string[]> {
  const listed = await askGit(root, ["config", "--file=.gitmodules", "--get-regexp", "\\.path$"]);
  return listed?.split("\n").map((line) => line.replace(/^.*?\.path /, "")) ?? [];
}

/** A local `.env` or database that no one thought to ignore would pass for a fix. */
async function untrackedData(root: string, { changedCode }: Fix): Promise<string[]> {
  const untracked = fields(await git(root, ["ls-files", "-zo", "--exclude-standard"]));
  return changedCode.filter((path) => !isCode(path) && untracked.includes(path));
}

/** A manifest that is part of the fix cannot be shared, so each revision runs by its own. */
function changesTestSettings({ path, before, after }: ChangedSource): boolean {
  if (!before || !after || !mayHoldTestSettings(path)) return false;
  return splitManifest(path, `${before}`).tests !== splitManifest(path, `${after}`).tests;
}

/** Copies each revision and reads the fix. `opened` receives each copy, to dispose of. */
export async function prepare(options: ReproOptions, opened: Checkout[]): Promise<Prepared> {
  const { command, report, carry = [], expect, message, ui, signal } = options;
  const repository = await openRepository(options.cwd);
  const { root, prefix } = repository;
  const named = readNamedTests(repository, options.testFiles ?? []);
  const { revisions, changes } = await compareRevisions(repository, options);
  const paths = named.size > 0 ? [...named.keys()] : changes.map(({ path }) => path);
  const changedSources = changes.filter(({ role }) => role === "source").map(({ path }) => path);
  const runner = await findTestRunner(repository, {
    paths,
    sources: changedSources,
    command,
    report,
  });
  const submodules = await submodulesOf(root);
  const settings = {
    repository,
    runner,
    carry: [...runner.carry, ...submodules, ...carry.map((path) => resolve(root, prefix, path))],
    submodules: submodules.filter((path) => changedSources.includes(path)),
    linkPackages: options.buggy === undefined,
    witnesses: [message, expect?.messageContains, expect?.type].filter(
      (text) => text !== undefined,
    ),
    timeoutSeconds: options.timeoutSeconds ?? REPRO_DEFAULTS.timeoutSeconds,
    signal,
  };

  const differing = new Set(changes.flatMap(({ oldPath, path }) => [oldPath, path]).map(normalize));
  const checkouts: Partial<Checkouts> = {};
  for (const role of REVISION_ROLES) {
    const revision = revisions[role];
    if (!revision) continue;
    ui?.progress(`Copying the ${role} revision`);
    const isOfWorkingTree = role !== "control" && options.buggy === undefined;
    checkouts[role] = await Checkout.open(
      settings,
      isOfWorkingTree && role === "fixed" ? undefined : revision,
      isOfWorkingTree ? differing : undefined,
    );
    opened.push(checkouts[role]);
  }
  const buggy = checkouts.buggy as Checkout;
  const fixedRoot = (checkouts.fixed ?? buggy).root;
  const files = new Map([...readChangedTests(changes, fixedRoot), ...named]);
  const sources = changes.filter(({ role, path }) => role === "source" && !files.has(path));
  const fix = await readFix(sources, buggy.root, fixedRoot);
  for (const { path } of fix.sources.filter(changesTestSettings))
    ui?.warn(
      `The tests' own settings in ${path} differ between the revisions. Check that those are not what makes a test fail.`,
    );
  const strays = options.buggy === undefined ? await untrackedData(root, fix) : [];
  if (strays.length > 0)
    ui?.warn(
      `Git does not track ${nameSome(strays)}, and only the fixed revision gets that. Check that it belongs to the change.`,
    );
  const regenerated = regeneratedCode(root, runner.carry, fix.sources);
  if (regenerated && !command?.length)
    throw new ValidationError(
      `${regenerated} After \`--\`, give a command that generates the code and then runs the tests.`,
    );
  if (regenerated) ui?.warn(`${regenerated} Check that your command generates it again.`);
  const upgraded = [...new Set(fix.sources.flatMap(repinned))];
  if (upgraded.length > 0)
    ui?.warn(
      `The change drops or asks for another version of ${nameSome(upgraded)}, and both revisions run with what is installed. Check that a test does not fail on the buggy one only for that.`,
    );
  const changed = changes.filter(({ role, status }) => role === "test" && status !== "deleted");
  const chosen =
    named.size > 0
      ? [...named.keys()]
      : [...changed.map(({ path }) => path), ...fix.inlineTests.keys()];
  const foreign = chosen.filter((path) => !runner.covers(path));
  if (foreign.length > 0)
    ui?.warn(
      `${runner.name} does not run ${nameSome(foreign)}. To check those too, run this again with ${option("testFiles")}.`,
    );
  const tests = { files, inline: fix.inlineTests, chosen: chosen.filter(runner.covers) };
  for (const checkout of opened) checkout.tests = tests;
  const { fixed } = checkouts;
  if (
    fixed &&
    fix.changedCode.length > 0 &&
    fix.changedCode.every((path) => mayBeHelper(path, fixed))
  )
    ui?.warn(
      `Only tests use ${nameSome(fix.changedCode)}, and none is named after it. If it is their helper, the change fixes nothing else.`,
    );
  const lentToTests = changes.filter(
    ({ role, path }) => role === "support" && roleByName(path) === "source",
  );
  if (fix.changedCode.length === 0 && lentToTests.length > 0)
    ui?.note(
      `Both revisions get the new ${nameSome(lentToTests.map(({ path }) => path))}, which only the tests seem to use.`,
    );
  const testCode = [...textsOf(tests).values()].join("\n");
  const borrowed = importedByBoth(fix, testCode);
  buggy.newNames = [
    ...fix.newNames.filter((name) => !borrowed.includes(name)),
    ...(fixed ? await passedThrough(sources, fixed) : []),
    ...movedExports(fix.declarations, testCode),
    ...movedMocks(changes),
  ];
  buggy.newParameters = await newParameters(fix.sources);
  buggy.programs = changedPrograms(sources, fixed?.layout.files ?? []);
  buggy.editedDoctests = sources.filter(editsRustDocs).map(({ oldPath }) => oldPath);
  return { settings, revisions, checkouts: { ...checkouts, buggy }, named, tests, fix };
}

/** Spells the claim as a plan. Its `tests` are empty if they are still to be chosen. */
export async function draftPlan(
  { settings, revisions, checkouts, fix }: Prepared,
  options: ReproOptions,
): Promise<ReproPlan> {
  const { tests } = checkouts.buggy;
  const { expect, message, minRuns, allowPartial } = options;
  const old = fix.sources.filter(({ status }) => status !== "added");
  const draft = {
    revisions,
    tests: options.tests ?? [],
    testDigest: await testDigestOf(tests),
    expect,
    minRuns,
    allowPartial,
    ...(message && { message }),
    ...(options.onChangedLines && {
      changedLines: Object.fromEntries(old.map((file) => [file.oldPath, replacedLines(file)])),
    }),
    testFiles: [...new Set([...tests.chosen, ...tests.files.keys()])].filter((path) =>
      tests.files.get(path),
    ),
    changedFiles: old.map(({ oldPath }) => oldPath),
    changedCode: fix.changedCode,
    command: settings.runner.command({ files: tests.chosen }),
  };
  return validate(ReproPlan, draft, "plan");
}
