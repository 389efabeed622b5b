import { describe, expect, test } from "vitest";
import { ValidationError } from "../../../core/errors.ts";
import { judgeFlip } from "../../../core/kinds/repro/judge.ts";
import {
  endingIn,
  evidence,
  failedTest,
  failing,
  failingWith,
  ID,
  passing,
  plan,
  run,
  times,
} from "./runs.ts";

function expectStop(gate, reason, claim, runs) {
  const verdict = judgeFlip(claim, runs);
  expect(verdict).toMatchObject({ verdict: "UNCERTAIN", gate: { number: gate } });
  expect(verdict.reason).toMatch(reason);
}

const verdictOf = (claim, runs) => judgeFlip(claim, runs).verdict;
const withControl = plan({ revisions: { buggy: "b", fixed: "f", control: "c" } });
const noFix = (rest) => plan({ revisions: { buggy: "b" }, ...rest });
const typeError = { type: "TypeError" };

test("a steady flip is verified", () => {
  expect(judgeFlip(plan(), evidence())).toEqual({
    verdict: "VERIFIED",
    reason: expect.stringContaining("all 5 runs"),
    signature: { kind: "exception", type: "TypeError", detail: "Reduce of empty array" },
    deterministic: true,
    gate: null,
  });
});

test("a malformed plan is refused", () => {
  expect(() => judgeFlip(plan({ minRuns: 1 }), evidence())).toThrow(ValidationError);
  expect(() => judgeFlip(plan({ expect: { type: "" } }), evidence())).toThrow("plan.expect.type");
});

describe("gate 1", () => {
  test("no test", () => expectStop(1, "declares no test", plan({ tests: [] }), evidence()));
  test("one revision twice", () =>
    expectStop(1, "the same", plan({ revisions: { buggy: "b", fixed: "b" } }), evidence()));
  test("the buggy revision as its own control", () => {
    const revisions = { buggy: "b", fixed: "f", control: "b" };
    expectStop(1, "itself", plan({ revisions }), evidence({ control: [passing()] }));
  });
  test("too few runs", () => {
    expectStop(1, "buggy revision has 4 runs", plan(), evidence({ buggy: times(4, failing()) }));
    expectStop(1, "fixed revision has 4 runs", plan(), evidence({ fixed: times(4, passing()) }));
  });
  test("a control with no run", () =>
    expectStop(1, "control revision has 0 runs", withControl, evidence()));
});

describe("gate 2", () => {
  test("another test", () =>
    expectStop(2, "digest differs", plan(), endingIn("fixed", passing({ testDigest: "other" }))));
  test("edited sources", () => {
    expectStop(2, "changed tracked", plan(), endingIn("buggy", failing({ sourcesTouched: true })));
    expectStop(2, '"a.js"', plan(), endingIn("control", passing({ sourcesTouched: ["a.js"] })));
    expect(verdictOf(plan(), endingIn("fixed", passing({ sourcesTouched: [] })))).toBe("VERIFIED");
  });
});

describe("gate 3", () => {
  test("a run that did not exit", () => {
    for (const [outcome, reason] of [
      [{ kind: "timeout" }, "Run 5 on the buggy revision timed out."],
      [{ kind: "cancelled" }, "cancelled"],
      [{ kind: "signal", signal: 11 }, "signal 11"],
      [{ kind: "launch-failed", message: "x: not found" }, "not found"],
    ])
      expectStop(3, reason, plan(), endingIn("buggy", failing({ outcome })));
  });
  test("a setup error", () =>
    expectStop(
      3,
      "did not load",
      plan(),
      endingIn("buggy", failing({ setupErrors: ["did not load"] })),
    ));
  test("a hang is the reason, and not the runs that never followed it", () =>
    expectStop(3, "timed out", plan(), { buggy: [failing({ outcome: { kind: "timeout" } })] }));
});

describe("gate 4", () => {
  test("exit 127 with no test run", () =>
    expectStop(4, "command not found", plan(), evidence({ buggy: times(5, run(127, [])) })));
  test("a test reported twice", () =>
    expectStop(4, "2 times", plan(), endingIn("buggy", run(1, [failedTest(), failedTest()]))));
  test("a test skipped after the fix", () =>
    expectStop(
      4,
      "fixed revision skipped",
      plan(),
      endingIn("fixed", run(0, [{ id: ID, status: "skipped" }])),
    ));
});

describe("gate 5", () => {
  test("a test that never fails", () =>
    expectStop(5, "passed on the buggy", plan(), evidence({ buggy: times(5, passing()) })));
  test("a flaky test", () => {
    expectStop(5, "failed in 4 of 5", plan(), endingIn("buggy", passing()));
    expect(judgeFlip(plan(), endingIn("buggy", passing())).deterministic).toBe(false);
  });
  test("an unknown type", () => {
    for (const type of [null, " "])
      expectStop(
        5,
        "no known failure type",
        plan(),
        evidence({ buggy: times(5, failingWith({ type })) }),
      );
  });
  test("a varying type", () =>
    expectStop(5, "type varies", plan(), endingIn("buggy", failingWith({ type: "RangeError" }))));
  test("a failure with exit 0", () =>
    expectStop(5, "code 0", plan(), endingIn("buggy", run(0, [failedTest()]))));
  test("each of several tests must fail, in a way of its own", () => {
    const both = plan({ tests: [ID, "__proto__"] });
    const other = { id: "__proto__", status: "passed" };
    const fixed = times(5, run(0, [...passing().tests, other]));
    const errored = { ...failedTest({ type: "KeyError" }, "__proto__"), status: "errored" };
    expect(verdictOf(both, { buggy: times(5, run(1, [failedTest(), errored])), fixed })).toBe(
      "VERIFIED",
    );
    expectStop(5, "__proto__", both, { buggy: times(5, run(1, [failedTest(), other])), fixed });
  });
});

describe("gate 6", () => {
  test("the expected type only in another error's message", () => {
    const buggy = times(5, failingWith({ type: "Error", message: "TypeError: x" }));
    expectStop(6, "another reason", plan({ expect: typeError }), evidence({ buggy }));
  });
  test("a dotted prefix is dropped, and nothing else", () => {
    const runs = evidence({
      buggy: times(5, failingWith({ type: "json.decoder.JSONDecodeError" })),
    });
    expect(verdictOf(plan({ expect: { type: "JSONDecodeError" } }), runs)).toBe("VERIFIED");
    expectStop(6, "another reason", plan({ expect: { type: "DecodeError" } }), runs);
  });
  test("a message without the text", () => {
    const claim = plan({ expect: { ...typeError, messageContains: "empty" } });
    expect(verdictOf(claim, evidence())).toBe("VERIFIED");
    expectStop(6, "does not contain", claim, endingIn("buggy", failingWith({ message: "null" })));
  });
});

describe("gate 7", () => {
  test("a failure off the changed lines", () => {
    const claim = plan({ changedLines: { "src/cart.js": [9] } });
    expect(verdictOf(claim, evidence())).toBe("VERIFIED");
    for (const frame of [
      { path: "src/cart.js", line: 10 },
      { path: "constructor", line: 9 },
    ])
      expectStop(7, "Run 5", claim, endingIn("buggy", failingWith({ frames: [frame] })));
    expectStop(7, "no frame", plan({ changedLines: {} }), evidence());
  });
  test("an undeclared test's frames do not count", () => {
    const last = run(1, [failedTest({ frames: [] }), failedTest({}, "other")]);
    expectStop(7, "Run 5", plan({ changedLines: { "src/cart.js": [9] } }), endingIn("buggy", last));
  });
});

describe("gate 8", () => {
  test("a control that fails", () => {
    expect(verdictOf(withControl, evidence({ control: [passing()] }))).toBe("VERIFIED");
    expectStop(
      8,
      "control revision also fails",
      withControl,
      evidence({ control: [passing(), failing()] }),
    );
  });
});

describe("gate 9", () => {
  const asked = noFix({ allowPartial: true, expect: typeError });
  test("partial on request", () =>
    expect(judgeFlip(asked, evidence({ fixed: [] }))).toMatchObject({
      verdict: "PARTIAL",
      gate: { number: 9 },
    }));
  test("not asked for", () =>
    expectStop(9, "not asked for", noFix({ expect: typeError }), evidence({ fixed: [] })));
  test("no expected type", () =>
    expectStop(9, "needs an expected", noFix({ allowPartial: true }), evidence({ fixed: [] })));
  test("runs of a fix that the plan does not name can only count against it", () => {
    expect(verdictOf(asked, evidence())).toBe("PARTIAL");
    expect(verdictOf(asked, evidence({ fixed: [failing()] }))).toBe("UNCERTAIN");
  });
});

describe("gate 10", () => {
  test("still failing", () =>
    expectStop(10, "still fails", plan(), endingIn("fixed", run(0, [failedTest()]))));
  test("a pass with a nonzero exit", () =>
    expectStop(10, "code 1", plan(), endingIn("fixed", run(1, passing().tests))));
});

describe("gate 11", () => {
  test("no code changed", () =>
    expectStop(11, "nothing was fixed", plan({ changedCode: [] }), evidence()));
  test("only a test file changed", () =>
    expectStop(
      11,
      "nothing was fixed",
      plan({ changedFiles: ["t"], testFiles: ["t"] }),
      evidence(),
    ));
  test("some code changed", () =>
    expect(verdictOf(plan({ changedCode: ["a"], changedFiles: [] }), evidence())).toBe("VERIFIED"));
});

describe("gate 12", () => {
  const always = (failure) => evidence({ buggy: times(5, failingWith(failure)) });
  const inTest = (text) => {
    const [type, message] = text.split(/: (.*)/);
    return always({ type, message, frames: [{ path: "test/bug.js", line: 4 }] });
  };
  const unloaded = run(1, [], { didNotLoad: true, setupErrors: ["undefined: IsEmpty"] });

  test.each([
    "TypeError: isEmpty is not a function",
    "TypeError: lib.Cart is not a constructor",
    "AttributeError: module 'cart' has no attribute 'is_empty'",
    "TypeError: total() got an unexpected keyword argument 'tax'",
    "ImportError: cannot import name 'is_empty'",
    "java.lang.NoSuchMethodException: shop.Cart.isEmpty()",
  ])("%s", (text) => expectStop(12, "a name is missing", plan(), inTest(text)));
  test("an assertion that a new name exists", () =>
    expectStop(
      12,
      "a name is missing",
      plan(),
      always({ type: "AssertionError", newName: "isEmpty" }),
    ));
  test("a set-up that follows the change", () =>
    expectStop(12, "set-up was fitted", plan(), always({ followsChange: true })));
  test("tests that build only with the fix", () =>
    expectStop(12, "undefined: IsEmpty", plan(), evidence({ buggy: [unloaded] })));
  test("tests that build nowhere", () =>
    expectStop(3, "setup error", plan(), evidence({ buggy: [unloaded], fixed: [unloaded] })));
  test("the same words from the code under test", () =>
    expect(verdictOf(plan(), always({ message: "prices.map is not a function" }))).toBe(
      "VERIFIED",
    ));
  test("a wrong None", () =>
    expect(
      verdictOf(plan(), inTest("AttributeError: 'NoneType' object has no attribute 'a'")),
    ).toBe("VERIFIED"));
  test("a stated missing name", () =>
    expect(verdictOf(plan({ expect: typeError }), inTest("TypeError: x is not a function"))).toBe(
      "VERIFIED",
    ));
  test("a type that states nothing", () =>
    expectStop(
      12,
      "a name is missing",
      plan({ expect: { type: "Error" } }),
      inTest("Error: Cannot find module 'x'"),
    ));
});

describe("gate 13", () => {
  const commented = (buggy, fixed) => evidence({ commented: { buggy, fixed } });
  test("comments fix the bug", () =>
    expectStop(13, "buggy revision passes", plan(), commented(passing(), passing())));
  test("comments bring it back", () =>
    expectStop(13, "fixed revision fails", plan(), commented(failing(), failing())));
  test("the check did not run", () =>
    expectStop(13, "without running", plan(), commented(failing(), run(0, []))));
  test("the test passes when the changed code only throws", () =>
    expectStop(13, "read and not run", plan(), evidence({ trapped: passing() })));
  test("the test runs into the trap", () =>
    expect(verdictOf(plan(), evidence({ trapped: failing() }))).toBe("VERIFIED"));
  test("comments change nothing", () =>
    expect(verdictOf(plan(), commented(failing(), passing()))).toBe("VERIFIED"));
});

describe("gate 14", () => {
  const other = (base, after, rest = {}) => [{ id: "other", base, before: base, after, ...rest }];
  const alsoFailing = (...otherFailures) => times(5, run(1, passing().tests, { otherFailures }));
  test("a newly skipped test", () =>
    expectStop(14, 'skips "other"', plan(), evidence({ suite: other("passed", "skipped") })));
  test("a newly failing test", () =>
    expectStop(14, 'fails "other"', plan(), evidence({ suite: other("passed", "failed") })));
  test("a declared test that passes alone, and fails in the suite", () => {
    const suite = [{ id: plan().tests[0], base: "missing", before: "failed", after: "failed" }];
    expectStop(14, "The fixed revision fails", plan(), evidence({ suite }));
  });
  test("an edited test that still fails", () =>
    expectStop(
      14,
      'fails "other"',
      plan(),
      evidence({ suite: other("failed", "failed", { edited: true }) }),
    ));
  test("an untouched test that fails on both", () =>
    expect(
      verdictOf(
        plan(),
        evidence({ suite: other("failed", "failed"), fixed: alsoFailing("other") }),
      ),
    ).toBe("VERIFIED"));
  test("an old failure excuses no other", () =>
    expectStop(
      10,
      "code 1",
      plan(),
      evidence({ suite: other("failed", "failed"), fixed: alsoFailing("other", "third") }),
    ));
});

describe("a message with no type", () => {
  test("an exit code needs one", () =>
    expectStop(6, "states no message", plan({ exitCodeOnly: true }), evidence()));
  test("another message", () =>
    expectStop(6, 'without saying "full"', plan({ message: "full" }), evidence()));
  test("the stated one", () =>
    expect(verdictOf(plan({ exitCodeOnly: true, message: "empty" }), evidence())).toBe("VERIFIED"));
});
