import { existsSync } from "node:fs";
import { CatchproofError, ValidationError } from "../../core/errors.ts";
import { parseJson } from "../../core/json/parse.ts";
import { validate } from "../../core/json/validate.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { summarize } from "../../core/runs/judge.ts";
import { isSealed, type Reported } from "../../core/runs/reported.ts";
import { quote } from "../../core/text/format.ts";
import { readTextFile } from "../../runner/files/text.ts";
import { projectSettings } from "../../runner/project/config.ts";
import { Classification, Run } from "../../schemas/api.ts";
import { ProofError } from "../../sdk/errors.ts";
import { runsApi } from "../../sdk/runs.ts";
import type { Session } from "../../sdk/session.ts";
import { type Ui, UsageError } from "../parsing/command.ts";
import { parseAddress, sessionFor, sessionOfRun } from "./connect.ts";

async function readSaved(path: string): Promise<Reported> {
  const saved = parseJson(await readTextFile(path), path, { containers: Number.POSITIVE_INFINITY });
  if (typeof saved !== "object" || saved === null || !("state" in saved || "sealed" in saved))
    throw new ValidationError(
      `${path} is not a verdict. Save one with --json, as in "catchproof verdict RUN --json".`,
    );
  const run = "state" in saved ? validate(Run, saved, path) : validate(Classification, saved, path);
  if (run.result !== null) validate(KINDS[run.kind].result, run.result, `${path}: result`);
  return run;
}

/** The summary is not signed, so it is worked out again from what is. */
const resummarized = (run: Reported): Reported =>
  run.outcome === null ? run : { ...run, summary: summarize(KINDS[run.kind], run) };

/**
 * A saved run may have been withdrawn since. Our own project's service is asked, but never an
 * address that only a file vouches for.
 */
async function asItStandsNow(saved: Reported, path: string, ui: Ui): Promise<Reported> {
  if (!isSealed(saved)) return saved;
  const own = await projectSettings().catch(() => null);
  try {
    // By its name alone, since a project keeps its runs' ids when it moves.
    if (own && own.project === parseAddress(saved.url)?.project)
      return await runsApi(sessionFor({ ...own, retries: 0 }, ui)).verdict(saved.run);
  } catch (error) {
    if (!(error instanceof CatchproofError) || error.code === "erased") throw error;
    if (error instanceof ProofError) throw error;
  }
  ui.warn(
    `${path} shows ${saved.run} as it stood when saved. Give its address to learn whether it was withdrawn since.`,
  );
  return saved;
}

/** A run from its id, its URL, or a file that `--json` printed. Only a file has no session. */
export async function loadRun(
  source: string,
  ui: Ui,
): Promise<{ run: Reported; session?: Session }> {
  if (!/^(run_[a-z0-9]+$|https?:\/\/)/.test(source)) {
    if (existsSync(source))
      return { run: resummarized(await asItStandsNow(await readSaved(source), source, ui)) };
    throw new UsageError(`${quote(source)} is neither a run's id, a run's URL nor a file.`);
  }
  const { session, run } = await sessionOfRun(source, ui);
  return { run: resummarized(await runsApi(session).verdict(run)), session };
}
