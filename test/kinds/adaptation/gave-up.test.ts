import { expect, it } from "vitest";
import { classifyAdaptation } from "../../../core/kinds/adaptation/classify.ts";
import { createRecorder } from "../../../sdk/adaptation/recorder.ts";
import { intent, plan } from "./cases.ts";

it("gives an actor that gave up no credit for an effect that came meanwhile", async () => {
  const done = new Map();
  const watch = (id) => ({ tookEffectVia: () => done.get(id) ?? null, afforded: () => true });
  const recorder = createRecorder(intent(), {
    actor: "healer",
    observer: { name: "store", actions: { share: watch("share"), revoke: watch("revoke") } },
    oracle: { name: "store", claims: { granted: () => true, ends: () => true } },
  });
  await recorder.act("share", () => void done.set("share", "ui"));
  await recorder.act("revoke", () => {
    done.set("revoke", "ui");
    throw new Error("the click timed out");
  });
  expect(classifyAdaptation(plan(), await recorder.finish())).toMatchObject({
    classification: "AMBIGUOUS",
    reason: expect.stringContaining('gave up on "revoke"'),
  });
});
