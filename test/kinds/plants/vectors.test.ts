import { expect, it } from "vitest";
import {
  CaptureIntegrityError,
  catchRate,
  seedPlants,
  ValidationError,
} from "../../../sdk/index.ts";
import { agentEvalCases, describeShared } from "../../support/shared.ts";

const CLASSES = {
  ValidationError,
  CaptureIntegrityError,
  LedgerCanonicalizationError: ValidationError,
};

/** The one case in which we differ on purpose: a matching seal does not excuse its contents. */
const STRICTER = "resealed manifest with repeated plant is not revalidated";

describeShared("agent-eval's plants", () => {
  it.each(agentEvalCases("plants"))("$name", async ({ name, op, input, expect: { ok, error } }) => {
    const answer =
      op === "seedPlants"
        ? seedPlants(input.dataset, input.plants, input.options)
        : catchRate(input.results, input.manifest);
    if (name === STRICTER) return expect(answer).rejects.toThrow(/appears twice/);
    if (error) return expect(answer).rejects.toThrow(CLASSES[error.class]);
    if (op === "seedPlants") return expect(await answer).toStrictEqual(ok);
    const { reasonCode, ...figures } = ok;
    const report = await answer;
    expect(report).toMatchObject(figures);
    expect(Object.keys(report.byKind).sort()).toEqual(Object.keys(figures.byKind).sort());
    expect("reason" in report).toBe(reasonCode !== undefined);
  });
});
