import { appendFileSync } from "node:fs";
import { mkdir, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { sha256Hex } from "../../core/crypto/hash.ts";
import { thresholdOf } from "../../core/kinds/plants/scale.ts";
import { formatCount, nameSome, plural, quote } from "../../core/text/format.ts";
import { PlantsPlan } from "../../schemas/plants.ts";
import { inParallel } from "../../sdk/in-parallel.ts";
import { readTextFile } from "../files/text.ts";
import { homePath, readIfPresent } from "../project/home.ts";
import type { Graded, Grader, GradingOptions } from "./grader.ts";
import type { Handout } from "./handout.ts";
import { connectModel, type Model, type Question, type Reply } from "./model.ts";
import { promptWriter, readReply, replyFormat } from "./rubric.ts";

export interface ModelOptions extends GradingOptions {
  /** How many calls to make at once. Default: 4. */
  concurrency?: number | undefined;
}

/** A line that a kill cut short is left out, and its question asked again. */
function readJournal(text = ""): Map<string, Reply> {
  const lines = text.split("\n").filter((line) => /^\["[0-9a-f]{64}:\d+",\{.*"\}\]$/.test(line));
  return new Map(lines.map((line) => JSON.parse(line)));
}

/**
 * Each reply is written down as it arrives, so that a run which stops resumes without paying twice.
 * A finished run forgets them, or the next would not test the model as it is by then.
 */
export async function askAll(
  name: string,
  model: Model,
  questions: Question[],
  { concurrency = 4, log }: ModelOptions,
): Promise<Reply[]> {
  const journal = homePath(
    "replies",
    `${await sha256Hex(JSON.stringify([model.address, name, questions[0]?.system]))}.jsonl`,
  );
  const replies = readJournal(await readIfPresent(journal));
  const digests = await Promise.all(questions.map(({ prompt }) => sha256Hex(prompt)));
  const times = new Map<string, number>();
  // Repeats of one prompt are separate calls.
  const keys = digests.map(
    (digest) => `${digest}:${times.set(digest, (times.get(digest) ?? 0) + 1).get(digest)}`,
  );
  const open = [...keys.entries()].filter(([, key]) => !replies.has(key));
  let answered = keys.length - open.length;
  const resumed = answered > 0 ? `, after ${formatCount(answered)} that were answered before` : "";
  log.note(`Making ${plural(open.length, "call")} to ${name} at ${model.address}${resumed}.`);

  await mkdir(dirname(journal), { recursive: true, mode: 0o700 });
  try {
    await inParallel(open, concurrency, async ([index, key]) => {
      const reply = await model.ask(questions[index] as Question);
      replies.set(key, reply);
      appendFileSync(journal, `\n${JSON.stringify([key, reply])}`, { mode: 0o600 });
      log.progress(`${formatCount(++answered)} of ${plural(keys.length, "call")} answered`);
    });
  } catch (error) {
    if (answered > 0)
      log.note(
        `${plural(answered, "reply is", "replies are")} kept in ${journal}\nThe same command resumes without paying for them again.`,
      );
    throw error;
  } finally {
    const { input, output } = model.tokens;
    if (input + output > 0)
      log.note(`Used ${formatCount(input)} input and ${formatCount(output)} output tokens.`);
  }
  await rm(journal, { force: true });
  return keys.map((key) => replies.get(key) as Reply);
}

/** A model's name without its provider, its file's type, or the date or tag of its snapshot. */
const familyOf = (name: string): string =>
  name.toLowerCase().replace(/^.*\/|\.gguf$|[-@:](?:latest|\d{4}-\d\d-\d\d|\d{3,8})$/g, "");

/** A gateway may fall back on another model, and a local server may ignore the name. */
function otherModelWarnings(name: string, replies: readonly Reply[]): string[] {
  const others = replies.flatMap(({ model }) =>
    typeof model === "string" && model && familyOf(model) !== familyOf(name) ? model : [],
  );
  if (others.length === 0) return [];
  return [
    `${plural(others.length, "reply", "replies")} came from ${nameSome([...new Set(others)])}, though the run names ${quote(name)} as its judge. Check that they are one model.`,
  ];
}

/** Checks the rubric against the handout, and makes no call yet. */
export async function modelJudge(
  name: string,
  rubricPath: string,
  job: Handout,
  options: ModelOptions,
): Promise<Grader> {
  const { handout, columns, kept, brief, plan } = job;
  const rubric = await readTextFile(rubricPath);
  const tested = brief.pair ?? [
    ...new Set(kept.flatMap(({ derivedFrom }) => derivedFrom?.field ?? [])),
  ];
  const promptFor = promptWriter(rubric, rubricPath, columns, tested);
  const terms = { ...brief, threshold: thresholdOf(PlantsPlan.parse(plan)) };
  const { instruction: system, schema } = replyFormat(terms);
  const model = await connectModel(name, options);

  async function grade(): Promise<Graded> {
    const questions = handout.map((item) => ({ system, schema, prompt: promptFor(item) }));
    const replies = await askAll(name, model, questions, options);
    const rows = replies.map((reply, index) => ({
      id: handout[index]?.id,
      ...("fault" in reply
        ? { score: null, reason: reply.fault }
        : readReply(reply.content, terms)),
    }));
    const undecided = rows.filter(({ score }) => score === null);
    const warning = `${plural(undecided.length, "reply gives", "replies give")} no verdict, which counts as indecisive. The first: ${undecided[0]?.reason}`;
    const text = rows.map((row) => `${JSON.stringify(row)}\n`).join("");
    return {
      outcome: { kind: "exit", code: 0 },
      text,
      warnings: [...(undecided.length > 0 ? [warning] : []), ...otherModelWarnings(name, replies)],
    };
  }
  const provenance = {
    modelVersions: { judge: name },
    inputsHash: `sha256:${await sha256Hex(rubric)}`,
  };
  return { name, provenance, probe: model.probe, grade };
}
