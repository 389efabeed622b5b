import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { readResults } from "../../runner/formats/results.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { runAs, succeed, tool } from "../support/tools.ts";
import { offline } from "./offline.ts";

const variables = await offline();
const scale = { min: 0, max: 1, highRejects: false };
const EXAMPLE = { "wrong-sum": 0, "wrong-unit": null, "right-sum": 1, "right-unit": 1 };

/** A user with a copy of the manual's example, and a home of their own for the tools to write in. */
function evaluator() {
  const user = newUser(variables);
  user.env.HOME = user.env.XDG_DATA_HOME = user.env.XDG_CACHE_HOME = user.env.XDG_CONFIG_HOME;
  cpSync(join(ROOT, "docs/examples/judges"), user.cwd, { recursive: true });
  const read = (path, choices) => readResults(join(user.cwd, path), { scale }, choices);
  const scores = async (...given) =>
    Object.fromEntries((await read(...given)).results.map(({ itemId, score }) => [itemId, score]));
  return { user, read, scores };
}

describe("promptfoo", () => {
  const { user, read, scores } = evaluator();
  async function evaluate(...args) {
    const ran = await runAs(user, tool("node24"), [
      tool("promptfoo"),
      "eval",
      "--no-cache",
      ...args,
    ]);
    expect(ran.code, ran.stdout + ran.stderr).toBe(100);
  }

  it("gives the example's verdicts and repeats, and the recipe leaves content unchanged", async () => {
    const awkward = ["{{ 6*7 }}", "{{question}}", "{% if", "a {# b #}"];
    const rows = awkward.map((answer, id) => `x${id},accept,correct,{{ 1+1 }}?,${answer}\n`);
    user.write("plants.csv", user.read("plants.csv") + rows.join(""));
    await evaluate("--repeat", "2", "--output", "out.json", "out.jsonl");
    for (const path of ["out.json", "out.jsonl"]) {
      expect(await scores(path, { assertion: "correct", epoch: 2 })).toMatchObject(EXAMPLE);
      const { repeats, reasons, seen } = await read(path, { assertion: "correct", repeats: true });
      expect(repeats.map(({ length }) => length)).toEqual([8, 8]);
      expect(reasons.get("wrong-sum")).toBe("The sum is 42.");
      expect(awkward.map((_, id) => seen.get(`x${id}`))).toEqual(awkward);
    }
  });

  describe("each type of assertion", () => {
    const model = (type, more) => ({ type, value: "It is right.", ...more });
    const ASSERTIONS = [
      ...["llm-rubric", "factuality", "model-graded-closedqa", "g-eval"].map((type) => model(type)),
      model("classifier", { value: "right", threshold: 0.5 }),
      model("similar", { value: "OK" }),
      { type: "moderation" },
      { type: "javascript", value: "file://script.cjs" },
      { type: "python", value: "file://script.py" },
    ];
    const NEGATED = ASSERTIONS.map((one) => ({ ...one, type: `not-${one.type}` }));

    beforeAll(async () => {
      cpSync(join(ROOT, "test/fixtures/writers/promptfoo"), user.cwd, { recursive: true });
      const panel = [model("llm-rubric", { metric: "member" }), { type: "regex", value: "." }];
      const config = {
        prompts: ["{{id}}"],
        providers: ["echo"],
        tests: ["GOOD", "BAD", "DOWN"].map((id) => ({ vars: { id } })),
        defaultTest: {
          options: { provider: "file://judge.cjs" },
          assert: [
            ...ASSERTIONS,
            ...NEGATED,
            model("llm-rubric", { metric: "weightless", weight: 0 }),
            { type: "assert-set", metric: "panel", threshold: 0.5, assert: panel },
          ],
        },
      };
      user.write("types.json", JSON.stringify(config));
      await evaluate("--config", "types.json", "--output", "types-out.json");
    });

    it.each([
      ...[...ASSERTIONS.map(({ type }) => type), "weightless", "member"].map((name) => [
        name,
        1,
        0,
      ]),
      ...NEGATED.map(({ type }) => [type, 0, 1]),
      ["panel", 1, 1],
    ])("%s decides only where its judge did", async (assertion, GOOD, BAD) => {
      expect(await scores("types-out.json", { assertion })).toEqual({ GOOD, BAD, DOWN: null });
    });
  });
});

describe("Inspect", () => {
  const { user, read, scores } = evaluator();
  const inspect = (...args) =>
    succeed(user, tool("evals"), ["-m", "inspect_ai._cli.main", ...args]);

  it("gives the example's verdicts and epochs from its log folder, and refuses a cut log", async () => {
    await inspect(
      "eval",
      "inspect_task.py",
      "--model",
      "none",
      "--epochs",
      "2",
      "--log-dir",
      "out",
    );
    expect(await scores("out", { epoch: 2 })).toEqual(EXAMPLE);
    const { repeats, reasons, incomplete } = await read("out", { repeats: true });
    expect([repeats.length, incomplete]).toEqual([2, []]);
    expect(reasons.get("wrong-sum")).toContain("The sum is 42.");

    const [name] = readdirSync(join(user.cwd, "out"));
    user.write("cut.eval", readFileSync(join(user.cwd, "out", name)).subarray(0, -40));
    await expect(read("cut.eval")).rejects.toThrow(/damaged or cut short/);
  });

  it("takes no verdict from a limit, an unread reply, an error or an invalidation", async () => {
    await succeed(user, tool("evals"), [join(ROOT, "test/fixtures/writers/inspect_faults.py")]);
    const undecided = { limited: null, rambles: null, crashes: null, invalidated: null };
    for (const path of ["faults.eval", "faults.json"]) {
      expect(await scores(path)).toEqual({ accepts: 1, rejects: 0, ...undecided });
    }
  });

  it("takes no verdict from a model grader whose reply was cut off", async () => {
    await succeed(user, tool("evals"), [join(ROOT, "test/fixtures/writers/inspect_cut.py")]);
    for (const path of ["cut-reply.eval", "cut-reply.json"]) {
      expect(await scores(path, { scorer: "model_graded_qa" })).toEqual({ sum: null });
      expect(await scores(path, { scorer: "model_graded_qa1" })).toEqual({ sum: 0 });
    }
  });
});

it("DeepEval's run gives a verdict only where its metric scored", async () => {
  const { user, read, scores } = evaluator();
  await succeed(user, tool("evals"), [join(ROOT, "test/fixtures/writers/deepeval_run.py")]);
  for (const path of ["out", ".deepeval/.latest_test_run.json"]) {
    expect(await scores(path)).toEqual(EXAMPLE);
    expect((await read(path)).reasons.get("wrong-sum")).toBe("The sum is 42.");
  }
});
