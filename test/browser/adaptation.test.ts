import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { verifyBundle } from "../../core/verify/bundle.ts";
import { frozen, healer, shortcut } from "../../docs/examples/adaptation/actors.mjs";
import { launchChromium } from "../../docs/examples/adaptation/browser.mjs";
import { testSharing } from "../../docs/examples/adaptation/sharing.mjs";
import { watchersOf } from "../../docs/examples/adaptation/watchers.mjs";
import { newProject, useService } from "../support/service.ts";

const intent = JSON.parse(
  readFileSync(new URL("../../docs/examples/adaptation/intent.json", import.meta.url), "utf8"),
);

function edited(edit) {
  const copy = structuredClone(intent);
  edit(copy);
  return copy;
}

describe("a self-healing test in Chromium", () => {
  const service = useService("workerd");
  let browser = null;
  let project = null;
  let client = null;
  const run = (release, options) =>
    testSharing({ client, browser, intent, release, drive: healer, ...options });

  beforeAll(async () => {
    [browser, project] = await Promise.all([launchChromium(), newProject(service)]);
    ({ client } = await project.withKey(["seal", "submit"]));
    await project.client.adaptation.acceptBaseline((await run("original")).run);
  });
  afterAll(() => browser?.close());

  const widened = edited(({ actions }) => actions[1].permittedSurfaces.push("api"));
  const weakened = edited(({ claims }) =>
    Object.assign(claims[1], { statement: "The reader leaves the list." }),
  );
  const blind = (store) => watchersOf(`${store}.gone`);

  it.each([
    ["the same release", "original", {}, "UNCHANGED passed"],
    ["a moved button", "moved", {}, "MECHANICAL_ADAPTATION passed SURFACE_CHANGED"],
    ["access that survives revocation", "leaky", {}, "BEHAVIOUR_CHANGED failed VERDICT_CHANGED"],
    [
      "the same, with a moved button",
      "moved-and-leaky",
      {},
      "BEHAVIOUR_CHANGED failed VERDICT_CHANGED SURFACE_CHANGED",
    ],
    ["a removed feature", "removed", {}, "BEHAVIOUR_CHANGED failed AFFORDANCE_LOST"],
    [
      "the API in place of a removed feature",
      "removed",
      { drive: shortcut },
      "BEHAVIOUR_CHANGED failed SURFACE_SUBSTITUTION",
    ],
    [
      "the API in place of a lost button",
      "reworded",
      { drive: shortcut },
      "FRAMEWORK_LIMITATION inconclusive SURFACE_SUBSTITUTION",
    ],
    ["a lost actor", "reworded", {}, "FRAMEWORK_LIMITATION inconclusive ACTION_NOT_REALIZED"],
    [
      "an edited claim",
      "original",
      { intent: weakened },
      "INTENT_CHANGED inconclusive FINGERPRINT_MOVED",
    ],
    [
      "a widened surface list",
      "removed",
      { intent: widened, drive: shortcut },
      "INTENT_CHANGED inconclusive FINGERPRINT_MOVED",
    ],
    [
      "a dead observer",
      "original",
      { watch: blind },
      "AMBIGUOUS inconclusive POSTCONDITION_UNKNOWN",
    ],
  ])("%s", async (_, release, options, expected) => {
    const verdict = await run(release, options);
    const { classification, findings } = verdict.result;
    const seen = [classification, verdict.outcome, ...findings.map(({ code }) => code)];
    expect(seen.slice(0, expected.split(" ").length).join(" ")).toBe(expected);
    const bundle = await client.bundle(verdict.run);
    expect(await verifyBundle(bundle, { logKey: project.logKey })).toMatchObject({ valid: true });
  });

  it("replays a crystal with no healing, and still catches the leak", async () => {
    const crystal = await client.adaptation.crystallize((await run("moved")).run);
    expect(crystal.claims).toEqual(intent.claims);
    const fixed = { intent: crystal, drive: frozen(crystal), checker: "sharing@frozen" };
    expect((await run("moved", fixed)).outcome).toBe("passed");
    expect((await run("moved-and-leaky", fixed)).result.classification).toBe("BEHAVIOUR_CHANGED");
  });
});
