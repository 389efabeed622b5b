import { describe, expect, it } from "vitest";
import { classifyAdaptation } from "../../../core/kinds/adaptation/classify.ts";
import { createRecorder } from "../../../sdk/adaptation/recorder.ts";
import { intent, plan } from "./cases.ts";

function setUp(edit = () => {}) {
  const done = new Map();
  const watch = (id) => ({ tookEffectVia: () => done.get(id) ?? null, afforded: () => true });
  const canOpen = () => done.has("share") && !done.has("revoke");
  const watchers = {
    actor: "healer",
    observer: { name: "store", actions: { share: watch("share"), revoke: watch("revoke") } },
    oracle: {
      name: "store",
      claims: { granted: { after: "share", holds: canOpen }, ends: () => !canOpen() },
    },
  };
  edit(watchers);
  const recorder = createRecorder(intent(), watchers);
  const perform = (id, locator = `#${id}`) =>
    recorder.act(id, (surface) => {
      surface.record(locator);
      done.set(id, "ui");
    });
  async function performAll(locator) {
    await perform("share");
    await perform("revoke", locator);
    return recorder.finish();
  }
  return { recorder, perform, performAll };
}

const classOf = (evidence) => classifyAdaptation(plan(), evidence).classification;

describe("the recorder", () => {
  it("asks each claim at its moment, and fingerprints the locators", async () => {
    const [first, again, moved] = await Promise.all(
      ["#a", "#a", "#b"].map((to) => setUp().performAll(to)),
    );
    expect(first.verdicts.map(({ verdict }) => verdict)).toEqual(["PASS", "PASS"]);
    expect(again.surface).toBe(first.surface);
    expect(moved.surface).not.toBe(first.surface);
  });

  it("tells a detour's second time from its first", async () => {
    const { recorder } = setUp();
    await recorder.act("share", ({ record }) => {
      for (const _ of [1, 2]) record("reload", { isDetour: true });
    });
    expect((await recorder.finish()).steps[0].detours).toEqual(["reload", "2 times: reload"]);
  });

  it("records a lost actor, and judges no claim about a scenario that did not happen", async () => {
    const { recorder, perform } = setUp();
    await recorder.act("share", () => Promise.reject(new Error("no such button")));
    await perform("revoke");
    const evidence = await recorder.finish();
    expect(evidence.steps[0]).toEqual({ action: "share", locators: [], error: "no such button" });
    expect(evidence.verdicts).toEqual([]);
    expect(classOf(evidence)).toBe("FRAMEWORK_LIMITATION");
  });

  it("checks the claims before the test can clean up", async () => {
    let leaks = true;
    const { recorder, perform } = setUp(({ oracle }) => {
      oracle.claims.ends = () => !leaks;
    });
    await perform("share");
    await perform("revoke");
    leaks = false;
    expect(classOf(await recorder.finish())).toBe("BEHAVIOUR_CHANGED");
  });

  it("takes no word of the actor's for success", async () => {
    const { recorder, perform } = setUp();
    await perform("share");
    await recorder.act("revoke", (surface) => {
      surface.record("#revoke");
      return { postcondition: "met", surfaceUsed: "ui" };
    });
    expect(classOf(await recorder.finish())).toBe("FRAMEWORK_LIMITATION");
  });

  it.each([
    ["throws", () => JSON.parse("{"), /JSON/],
    ["hangs", () => new Promise(() => {}), /no answer within 20 ms/],
    ["forgets to return", () => {}, /unusable answer: undefined/],
    ["gives something merely truthy", () => ({}), /unusable answer: {}/],
  ])("records an observer or oracle that %s", async (_, broken, note) => {
    const evidence = await setUp((watchers) => {
      watchers.timeoutMs = 20;
      watchers.observer.actions.revoke.tookEffectVia = broken;
      watchers.oracle.claims.ends = broken;
    }).performAll();
    expect(evidence.actions[1]).toMatchObject({
      postcondition: "unknown",
      note: expect.stringMatching(note),
    });
    expect(evidence.verdicts[1]).toMatchObject({
      verdict: "INCONCLUSIVE",
      note: expect.stringMatching(note),
    });
    expect(classOf(evidence)).toBe("AMBIGUOUS");
  });

  it.each([
    ["gives up", () => Promise.reject(new Error("the click timed out"))],
    ["does nothing", (surface) => surface.record("#dead")],
  ])("takes no old state for an effect, when the actor %s", async (_, actor) => {
    const { recorder, perform } = setUp((watchers) => {
      watchers.observer.actions.revoke.tookEffectVia = () => "ui";
      watchers.oracle.claims.ends = () => true;
    });
    await perform("share");
    await recorder.act("revoke", actor);
    expect(classifyAdaptation(plan(), await recorder.finish())).toMatchObject({
      classification: "AMBIGUOUS",
      reason: expect.stringContaining("the effect before the action"),
    });
  });

  it("cannot call an effect new when the observer broke before the action", async () => {
    const answers = [() => JSON.parse("{"), () => "ui"];
    const evidence = await setUp((watchers) => {
      watchers.observer.actions.revoke.tookEffectVia = () => answers.shift()();
    }).performAll();
    expect(evidence.actions[1].note).toMatch(/^before the action/);
    expect(classOf(evidence)).toBe("AMBIGUOUS");
  });

  it("leaves a skipped action unreported", async () => {
    const { recorder, perform } = setUp();
    await perform("share");
    expect(classifyAdaptation(plan(), await recorder.finish()).findings[0].code).toBe(
      "ACTION_UNREPORTED",
    );
  });

  it("refuses a set-up that could prove nothing", () => {
    expect(() => setUp((each) => Object.assign(each.oracle, { name: "Healer" }))).toThrow(
      /is the actor/,
    );
    expect(() => setUp((each) => delete each.oracle.claims.ends)).toThrow(/no function for "ends"/);
    expect(() =>
      setUp((each) => Object.assign(each.oracle.claims.granted, { after: "x" })),
    ).toThrow(/not an action/);
  });

  it("refuses an action that overlaps, repeats or comes late", async () => {
    const { recorder, perform } = setUp();
    const running = perform("share");
    await expect(perform("revoke")).rejects.toThrow(/Await each act/);
    await running;
    await expect(perform("share")).rejects.toThrow(/already performed/);
    await recorder.finish();
    await expect(perform("revoke")).rejects.toThrow(/finished/);
  });
});
