import fc from "fast-check";
import { afterEach, expect, it, vi } from "vitest";
import { WitnessSearch } from "../../../runner/process/output.ts";
import { runProcess } from "../../../runner/process/run.ts";
import { runTests } from "../../../runner/process/run-tests.ts";
import { isRunning, project, sh } from "../../kinds/mutation/project.ts";

const run = (argv, options) => runProcess(argv, { cwd: project(), timeoutSeconds: 60, ...options });
const ends = (pid) => expect.poll(() => isRunning(Number(pid)), { timeout: 10_000 }).toBe(false);
afterEach(() => vi.unstubAllEnvs());

it.each([
  [sh("exit 7"), { kind: "exit", code: 7 }],
  [sh("kill -KILL $$"), { kind: "signal", signal: 9 }],
  [["no-such-program"], { kind: "launch-failed", message: "no-such-program: not found" }],
  [[], { kind: "launch-failed", message: expect.any(String) }],
])("tells how %j ended", async (argv, outcome) =>
  expect((await run(argv)).outcome).toEqual(outcome),
);

it("ends the whole group on a timeout, even if it ignores SIGTERM", async () => {
  const { outcome, log } = await run(sh("trap '' TERM; sleep 600 & echo $!; wait"), {
    timeoutSeconds: 1,
  });
  expect(outcome).toEqual({ kind: "timeout" });
  expect(log).toMatch(/^\d+\n/);
  await ends(log);
});

it("does not take a clean exit after cancelling for a result", async () => {
  const stop = new AbortController();
  const options = { signal: stop.signal, onStdout: () => stop.abort() };
  const { outcome } = await run(sh("trap 'exit 0' TERM; echo up; sleep 600 & wait"), options);
  expect(outcome).toEqual({ kind: "cancelled" });
});

it("ends what a command left behind, at once or when told", async () => {
  const leaving = sh("sleep 600 & echo $!");
  await ends((await run(leaving)).log);
  const over = new AbortController();
  const { log } = await run(leaving, { keepChildrenUntil: over.signal });
  expect(isRunning(Number(log))).toBe(true);
  over.abort();
  await ends(log);
});

it("keeps our keys from the command", async () => {
  vi.stubEnv("CATCHPROOF_KEY", "private");
  vi.stubEnv("OTHER", "kept");
  expect((await run(sh('echo "$CATCHPROOF_KEY$OTHER"'))).log).toBe("kept\n");
});

it("finds a witness in the part of the log that it drops", async () => {
  const script = 'const pad = "é".repeat(2e6); process.stdout.write(pad + "needlé" + pad)';
  const { witnesses, log } = await run(["node", "-e", script], { witnesses: ["needlé", "absent"] });
  expect(witnesses).toEqual(["needlé"]);
  expect(log).not.toContain("needl");
  expect(log.length).toBeLessThan(70_000);
});

it("finds exactly the witnesses of the joined text, however it is cut", () => {
  const text = (minLength) =>
    fc.string({ unit: fc.constantFrom("a", "b"), minLength, maxLength: 5 });
  const property = fc.property(fc.array(text(0)), text(1), (chunks, witness) => {
    const search = new WitnessSearch([witness]);
    for (const chunk of chunks) search.add(chunk);
    return search.found.has(witness) === chunks.join("").includes(witness);
  });
  fc.assert(property, { seed: 4, numRuns: 1000 });
});

const tap = (name) => `printf '1..1\\nok 1 - ${name}\\n'`;

it("never reads a report from before the command", async () => {
  const cwd = project({ "out.tap": "1..1\nok 1 - stale\n" });
  const { report, reportProblem } = await runTests(["true"], {
    cwd,
    timeoutSeconds: 60,
    report: "out.tap",
  });
  expect([report, reportProblem]).toEqual([null, "The command wrote no report at out.tap."]);
});

it("joins the fresh reports that a pattern matches", async () => {
  const cwd = project({ "out/old.tap": "1..1\nok 1 - stale\n" });
  const argv = sh(`${tap("a")} > out/a.tap; ${tap("b")} > out/b.tap`);
  const { report } = await runTests(argv, { cwd, timeoutSeconds: 60, report: "out/*.tap" });
  expect(report.tests.map(({ id }) => id)).toEqual(["a", "b"]);
});
