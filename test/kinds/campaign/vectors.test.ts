import { expect, it } from "vitest";
import { ValidationError } from "../../../core/errors.ts";
import { confidenceInterval } from "../../../core/kinds/campaign/bootstrap.ts";
import { buildCellSchedule } from "../../../core/kinds/campaign/schedule.ts";
import { summarizeNumberSeries } from "../../../core/kinds/campaign/series.ts";
import { agentEvalCases, describeShared } from "../../support/shared.ts";

const OPERATIONS = {
  summarizeNumberSeries: ({ values }) => summarizeNumberSeries(values),
  confidenceInterval: (input) => confidenceInterval(input.scores, input.confidence, input.options),
  buildCellSchedule: ({ scenarios, seed, reps }) => buildCellSchedule(scenarios, seed, reps),
};

describeShared("agent-eval's series and schedule vectors", () => {
  it.each([...agentEvalCases("series"), ...agentEvalCases("schedule")])("$op: $name", (vector) => {
    const run = () => OPERATIONS[vector.op](vector.input);
    if (vector.input.scores?.length === 0) expect(run()).toBeNull();
    else if (vector.quirk || vector.expect.error) expect(run).toThrow(ValidationError);
    else expect(run()).toEqual(vector.expect.ok);
  });
});
