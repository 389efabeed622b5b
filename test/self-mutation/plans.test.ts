import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { readMutationPlan } from "../../runner/mutation/plan-file.ts";

// Running these plans takes minutes, so CI does that by itself. This notices a stale one at once.
// After changing a gate or its tests: PLANS=KIND test/self-mutation/run.sh --record
// A slow plan runs only the tests that its --testNamePattern lists, so add a new case's test there.

const here = import.meta.dirname;

it.each(readdirSync(here).filter((name) => name.endsWith(".json")))(
  "%s still fits the code",
  async (name) => {
    const { cases } = await readMutationPlan(join(here, name));
    const occurrences = ({ path, find }) =>
      readFileSync(join(here, "../..", path), "utf8").split(find).length - 1;
    const stale = cases.filter(({ edits }) =>
      edits.some((edit) => edit.kind === "replace" && occurrences(edit) !== edit.count),
    );
    expect(stale.map(({ id }) => id)).toEqual([]);
  },
);
