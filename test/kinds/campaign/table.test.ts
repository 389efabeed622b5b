import { expect, it } from "vitest";
import { aggregateCampaign } from "../../../core/kinds/campaign/classify.ts";
import { tabulateCampaign } from "../../../report/kinds/campaign.ts";
import { cellsWith, failure, plan } from "./cases.ts";

const rowsOf = (cells) => tabulateCampaign(aggregateCampaign(plan(), cells)).rows;

it("counts failed, missing and incomplete cells in the CSV, if there are any", () => {
  const none = Array(8).fill(null);
  const cells = [...cellsWith([1, 1]), { cellId: "b:0", failure }, { cellId: "b:1" }];
  expect(rowsOf(cells).filter(([by]) => by === "cells")).toEqual([
    ["cells", "failed", 1, ...none],
    ["cells", "missing", 2, ...none],
    ["cells", "incomplete", 1, ...none],
  ]);
  const whole = rowsOf(cellsWith([1, 1, 1, 1, 1, 1]));
  expect(whole.map(([by]) => by)).toEqual(["judge", "scenario", "scenario"]);
});
