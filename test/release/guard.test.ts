import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { COMMANDS } from "../../cli/parsing/commands.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { judge } from "../../core/runs/judge.ts";
import { ROOT } from "../support/cli.ts";
import { surfaceOf } from "./surface.mjs";
import { recompute } from "./verdicts.mjs";

const RELEASED = join(ROOT, "test/fixtures/released");

describe.each(readdirSync(RELEASED))("release %s", (release) => {
  const version = Number(release.slice(1));
  const linesOf = (file) =>
    readFileSync(join(RELEASED, release, file), "utf8")
      .trim()
      .split("\n");
  const kinds = Object.values(KINDS).filter(({ classifiers }) => classifiers[version - 1]);

  it("keeps every export, type, method, command, flag, route and error code", async () => {
    const offered = new Set(await surfaceOf(ROOT, COMMANDS.keys()));
    expect(linesOf("surface.txt").filter((line) => !offered.has(line))).toEqual([]);
  });

  it.each(kinds)("gives the $name verdicts that it gave, to the letter", async (kind) => {
    for (const [at, line] of linesOf(`${kind.name}.jsonl`).entries()) {
      const { plan, evidence, brief, verdict } = JSON.parse(line);
      expect(await recompute(kind, version, { plan, evidence }), `line ${at + 1}`).toEqual({
        brief,
        verdict,
      });
    }
  });

  it.each(kinds)("words a $name run that cannot be classified as it did", async (kind) => {
    const { plan, brief } = JSON.parse(linesOf(`${kind.name}.jsonl`)[0]);
    async function reasons(plan, parts) {
      const opening = () => ({ kind: kind.name, plan, salt: "0".repeat(64) });
      return (await judge(kind, { seal: { kind: kind.name, brief }, opening, parts }, version))
        .reasons;
    }
    expect(await reasons({}, [])).toEqual([
      "The revealed plan is invalid, or is not the one that its seal described.",
    ]);
    expect(await reasons(plan, [{}])).toEqual(["The evidence does not fit the sealed plan."]);
  });
});
