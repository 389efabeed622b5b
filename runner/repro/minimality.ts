import { judge } from "../../core/kinds/repro/judge.ts";
import type { ReproEvidence, ReproPlan, ReproRun } from "../../schemas/repro.ts";
import { type Checkouts, rerun } from "./rerun.ts";
import { type Files, type TestFile, testDigestOf } from "./shared-tests.ts";
import { countLines, shrinkLines } from "./shrink.ts";

export interface ShrinkJob {
  checkouts: Checkouts;
  plan: ReproPlan;
  evidence: ReproEvidence;
  /** How many shorter versions may be tried. */
  tries: number;
  timeoutSeconds: number;
  signal: AbortSignal | undefined;
  progress(text: string): void;
}

/** A shorter test must fail as the whole one did, or it may prove some other bug. */
const failuresOf = (run: ReproRun | undefined): string =>
  JSON.stringify(run?.tests.map(({ id, failure }) => [id, failure?.type, failure?.message]))
    // Python prints objects with their addresses.
    ?.replace(/\b0x[0-9a-f]+/g, "");

const isText = (file?: TestFile | null): file is TestFile => file?.content.includes(0) === false;

/** Gives the lines of the shortest test found that the judge accepts again, or why there is none. */
export async function minimizedLines(job: ShrinkJob): Promise<number | string> {
  const { checkouts, plan, evidence, timeoutSeconds, signal } = job;
  const shared = checkouts.buggy.tests;
  const accepted = judge(plan, evidence).verdict;
  const failures = failuresOf(evidence.buggy[0]);

  async function proves(files: Files, minRuns: number): Promise<boolean> {
    const tests = { ...shared, files };
    const shrunk = { ...plan, minRuns, testDigest: await testDigestOf(tests) };
    const runs = await rerun(checkouts, shrunk, {
      variation: { tests, timeoutSeconds },
      goOn: (role, run) => role !== "buggy" || failuresOf(run) === failures,
    });
    return (
      runs.buggy.every((run) => failuresOf(run) === failures) &&
      judge(shrunk, { ...runs, suite: evidence.suite }).verdict === accepted
    );
  }

  const files = new Map(shared.files);
  let tried = 0;
  let shrank = false;
  for (const path of shared.chosen) {
    const file = files.get(path);
    if (!isText(file)) continue;
    const stillProves = async (text: string): Promise<boolean> => {
      job.progress(`Shrinking the test: try ${++tried} of at most ${job.tries}`);
      const candidate = { ...file, content: Buffer.from(text, "latin1") };
      if (!(await proves(new Map(files).set(path, candidate), 1))) return false;
      files.set(path, candidate);
      shrank = true;
      return true;
    };
    await shrinkLines(
      file.content.toString("latin1"),
      stillProves,
      () => tried < job.tries && !signal?.aborted,
    );
  }
  job.progress("Judging the shrunken test");
  if (shrank && !(await proves(files, plan.minRuns)))
    return "the shrunken test did not pass the judge again";
  const texts = shared.chosen.map((path) => files.get(path)).filter(isText);
  const lines = texts.reduce((sum, { content }) => sum + countLines(content.toString("latin1")), 0);
  return lines > 0 ? lines : "the test files hold no lines of text";
}
