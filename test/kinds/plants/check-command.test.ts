import { readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { finished, printed } from "../../support/cli.ts";
import { startEmbedded, useService } from "../../support/service.ts";
import { EXAMPLE, exampleUser, rowsOf } from "./example.ts";

const service = useService("embedded");
const user = exampleUser();
beforeAll(() => user.init(service));

const argsOf = (command, flags = []) => [
  ...["check", ...EXAMPLE, "--checker", "grader", "--json", ...flags],
  ...["--", ...command],
];
const check = (command, flags, options) => user.run(argsOf(command, flags), options);
const shell = (script) => ["sh", "-c", script];
const GOOD = "node content-check.mjs";
const keptIn = ({ stderr }) => /catchproof submit (\S+) (\S+)/.exec(stderr).slice(1);

describe.concurrent("check", () => {
  it("exposes the format gate, over standard input and output", async () => {
    const { code, json } = await check(["node", "format-gate.mjs"]);
    expect([code, json.outcome, json.result.blinded]).toEqual([1, "failed", true]);
    expect(json.result.missedIds).toHaveLength(8);
    expect(json.result.missedIds).toContain("one-cent-off");
  });

  it("does not take a column of the handout for the grader's verdict", async () => {
    user.write("old-plants.csv", "id,answer,passed\np1,41,false\np2,43,false\n");
    user.write("old-items.csv", "id,answer,passed\nr1,42,true\nr2,40,false\n");
    const files = ["--plants", "old-plants.csv", "--items", "old-items.csv"];
    const { code, stderr } = await user.run(["check", "--local", ...files, "--", "cat"]);
    expect(code).toBe(3);
    expect(stderr).toMatch(/"passed" reaches the grader.*"passed" is the same as in the handout/s);
  });

  it("keeps a grader's two logs, and takes neither for the whole", async () => {
    const { code, stderr } = await check(shell("mkdir {out}; touch {out}/a.eval {out}/b.eval"), [
      "--local",
    ]);
    const [, folder] = /wrote 2 logs.*folder (\S+) keeps/.exec(stderr);
    expect([code, readdirSync(folder)]).toEqual([3, ["a.eval", "b.eval"]]);
    rmSync(dirname(folder), { recursive: true });
  });

  it("reads {out} whatever the exit code, and passes on no CATCHPROOF_ variable", async () => {
    const { code, json, stderr } = await check(
      shell(`echo "chatter[$CATCHPROOF_ADMIN_TOKEN]"; ${GOOD} "{in}" "{out}"; exit 100`),
      ["--withhold", "--out", "own.csv"],
      { env: { CATCHPROOF_ADMIN_TOKEN: "placeholder" } },
    );
    expect([code, json.outcome, json.grader.code]).toEqual([0, "passed", 100]);
    expect(stderr).toMatch(/chatter\[\].*code 100\. If it crashed/s);
    const own = rowsOf(user.read("own.csv"));
    expect(own).toHaveLength(20);
    expect(own.filter(({ score }) => score === "0")).toEqual([{ id: "T-1052", score: "0" }]);
  });

  it.each([
    ["crashes", "exit 7", /its items as CSV.*exited with code 7 and answered 0 of 32/s],
    ["leaves {out} unwritten", `${GOOD} {in}; : {out}`, /wrote nothing to \{out\}/],
    ["answers some items", `${GOOD} | head -n 6`, /answered 5 of 32/],
    [
      "is killed in its last line",
      `printf %s "$(${GOOD})"; kill -9 $$`,
      /signal 9 and answered 31 of 32/,
    ],
    [
      "fails inside its last score",
      `printf %s "$(${GOOD})"; exit 1`,
      /may be cut short.*\n.*answered 31 of 32/,
    ],
    ["is killed in a JSON list", `printf '[\\n{"id":"a"},\\n'; kill -9 $$`, /cut short/],
  ])("closes the run as inconclusive when the grader %s", async (_, script, message) => {
    const { code, json, stderr } = await check(shell(script));
    expect([code, json.state, json.outcome]).toEqual([2, "judged", "inconclusive"]);
    expect(stderr).toMatch(message);
  });

  it("stops a grader that never ends", async () => {
    const { code, json } = await check(["sleep", "600"], ["--timeout", "0.1"]);
    expect([code, json.grader.kind]).toEqual([2, "timeout"]);
  });

  it.each([
    ["./no-such-grader", /Nothing was sealed/],
    [GOOD, /No shell reads the command.*Nothing was sealed/],
    ["./items.csv", /not executable.*closed with no scores/],
  ])("exits 3 when the grader %s cannot start", async (program, message) => {
    const { code, json, stderr } = await check([program]);
    expect([code, json.error.code]).toEqual([3, "grader_not_started"]);
    expect(json.error.message).toMatch(message);
    expect(stderr.includes("Sealed ")).toBe(program === "./items.csv");
  });

  it("keeps output that it cannot read, so that it can still be sent", async () => {
    const failed = await check(shell(`${GOOD} | sed 1s/score/mark/`));
    expect(failed.code).toBe(3);
    const sent = await user.run(["submit", ...keptIn(failed), "--score-column", "mark", "--json"]);
    expect(sent.json.outcome).toBe("passed");
  });

  it("leaves the run open when a killed grader has a row for every item", async () => {
    const failed = await check(shell(`${GOOD}; kill -9 $$`));
    expect([failed.code, failed.stderr]).toEqual([3, expect.stringMatching(/may be placeholders/)]);
    expect((await user.run(["submit", ...keptIn(failed)])).code).toBe(0);
  });

  it("exits 130 on an interrupt, and keeps what was graded", async () => {
    const child = user.start(argsOf(shell(`${GOOD}; echo graded >&2; exec sleep 600`)));
    const ended = finished(child);
    await printed(child, /graded/);
    child.kill("SIGINT");
    const interrupted = await ended;
    expect(interrupted.code).toBe(130);
    expect((await user.run(["submit", ...keptIn(interrupted)])).code).toBe(0);
  });

  it("keeps the scores when the service goes away during grading", async () => {
    const [own, other] = [await startEmbedded(), exampleUser()];
    await other.init(own);
    const script = `echo grading >&2; until [ -e gone ]; do sleep 0.05; done; ${GOOD}`;
    const child = other.start(argsOf(shell(script)));
    const ended = finished(child);
    await printed(child, /grading\n/);
    await own.close();
    other.write("gone", "");
    const failed = await ended;
    expect(failed.code).toBe(3);
    expect(failed.stderr).toContain("catchproof send");
    const kept = JSON.parse(readFileSync(/kept in (\S+)/.exec(failed.stderr)[1], "utf8"));
    expect(kept.parts[0].body.results).toHaveLength(32);
  });
});
