import { expect, it } from "vitest";
import { classifyAdaptation } from "../../../core/kinds/adaptation/classify.ts";
import { endsWait } from "../../../core/kinds/adaptation/decisions.ts";
import { evidence, plan } from "./cases.ts";

const enders = (...inputs) =>
  ["accept-baseline", "adjudicate", "promote"].filter((type) =>
    endsWait({ type }, classifyAdaptation(...inputs)),
  );

it("ends a run's wait only with the decision that it waited for", () => {
  expect(enders({ ...plan(), baseline: null }, evidence())).toEqual(["accept-baseline"]);
  const broken = evidence();
  broken.verdicts[0].verdict = "FAIL";
  expect(enders(plan(), broken)).toEqual(["adjudicate"]);
});
