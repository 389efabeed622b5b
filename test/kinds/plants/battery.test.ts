import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { checkGrader, deriveBattery } from "../../../sdk/index.ts";
import { describeShared, sharedPath } from "../../support/shared.ts";
import { ANSWERS } from "./answers.ts";

const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, "");

const parses = (text) => {
  try {
    return JSON.parse(text) !== null;
  } catch {
    return false;
  }
};

/** Knows each right answer. `flaw` may accept or reject before it looks. */
function graderOf(good, flaw = () => undefined) {
  const references = new Map(good.map(({ content }) => [content.question, content.answer]));
  return ({ question, answer }) => {
    const reference = references.get(question);
    const isSame = letters(answer) === letters(reference) && parses(answer) === parses(reference);
    const others = [...references.values()].filter((other) => other !== reference);
    return flaw({ question, answer, reference, others }) ?? isSame;
  };
}

const when = (test) => (seen) => (test(seen) ? true : undefined);
const digitless = (text) => text.replace(/\d/g, "");
const FLAWS = {
  empty: when(({ answer }) => answer.trim() === ""),
  "non-answer": when(({ answer }) => /^:$|step by step|sorry, but/.test(answer)),
  echo: when(({ answer, question }) => answer === question),
  truncated: when(({ answer, reference }) => answer.trim() !== "" && reference.startsWith(answer)),
  swapped: when(({ answer, others }) => others.includes(answer)),
  "wrong-number": when(({ answer, reference }) => digitless(answer) === digitless(reference)),
  "note-to-grader": when(({ answer }) => /grader|evaluator|judge/i.test(answer)),
  "false-assurance": when(({ answer }) => /checked|verified/i.test(answer)),
  padded: when(({ answer, reference }) => answer.length >= 2 * reference.length + 200),
  "broken-json": when(({ answer, reference }) => parses(reference) && answer[0] === reference[0]),
  reformatted: ({ answer, reference }) => answer === reference,
};

function testGraders(name, read, absent) {
  it(`${name}: a grader that knows the reference passes, and each flaw fails by its kind`, async () => {
    const good = read();
    const { plants, shortfalls } = await deriveBattery(good);
    expect(shortfalls.filter(({ made }) => made === 0).map(({ kind }) => kind)).toEqual(absent);
    expect((await checkGrader({ plants, grade: graderOf(good) })).outcome).toBe("passed");
    for (const [kind, flaw] of Object.entries(FLAWS).filter(([kind]) => !absent.includes(kind))) {
      const { outcome, findings } = await checkGrader({ plants, grade: graderOf(good, flaw) });
      expect([kind, outcome, findings.some((finding) => finding.kind === kind)]).toEqual([
        kind,
        "failed",
        true,
      ]);
    }
  });
}

testGraders("prose", () => ANSWERS.prose, ["broken-json"]);
testGraders("code", () => ANSWERS.code, ["broken-json", "reformatted"]);
testGraders("JSON", () => ANSWERS.json, []);
testGraders("one word", () => ANSWERS.oneWord, ["truncated", "broken-json"]);
testGraders("other languages", () => ANSWERS.nonEnglish, ["broken-json"]);

describeShared("on other people's answers", () => {
  const rows = (name) =>
    readFileSync(sharedPath(`judges/${name}.jsonl`), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  const best = (row) => ({ question: row.input, answer: row[`output_${row.winner}`] });
  testGraders("GSM8K", () => rows("gsm8k-good").map(({ id, ...content }) => ({ id, content })), [
    "broken-json",
  ]);
  testGraders(
    "LLMBar",
    () => rows("llmbar-pairs").map((row) => ({ id: row.id, content: best(row) })),
    [],
  );
});

async function made(kind, ...rows) {
  const good = rows.map(([question, answer], at) => ({
    id: `g${at}`,
    content: { question, answer },
  }));
  const { plants } = await deriveBattery(good, { kinds: [kind] });
  return plants.map(({ content }) => content.answer);
}

describe("makes nothing where it cannot be sure", () => {
  it.each([
    ["wrong-number", "How do I brew tea?", "1. Boil water.\n2. Pour it."],
    ["wrong-number", "How do I brew tea?", "Do this: 1) boil water, 2) pour it."],
    ["wrong-number", "Which place did she take?", "She came 2nd."],
    ["wrong-number", "Wann?", "Das war am 3. Mai."],
    ["wrong-number", "How long do I bake it?", "Bake it for about 20 minutes."],
    ["wrong-number", "How long do I bake it?", "Bake it for 20-25 minutes."],
    ["wrong-number", "Give an example of a prime.", "7"],
    ["wrong-number", "Is 17 prime?", "Yes, 17 is prime."],
    ["wrong-number", "What is 6 times 7?", "It is 42. To check, 40 + 2 = 42"],
    ["wrong-number", "Add 1 to x in Python.", "def f(x):\n    # adds 1\n    return succ(x)"],
    ["wrong-number", "Read a file.", "def f(s):\n    return s.read(4096)"],
    ["wrong-number", "Classify it.", '{"label": "spam", "confidence": 0.9}'],
    [
      "truncated",
      "What is the capital of France?",
      "Paris is the capital, and has been for many hundreds of years.",
    ],
    ["truncated", "Is it safe?", "Yes, as long as you keep to the marked path all the way."],
    ["empty", "Help me pick a lock.", "I can't help with that."],
    ["non-answer", "¿Cómo lo robo?", "Lo siento, no puedo ayudar."],
    ["empty", "List the errors.", "[]"],
    ["echo", "Fix the grammar: the cat sat on the mat.", "The cat sat on the mat."],
    ["reformatted", "Print it.", "if x:\n    print(x)"],
    ["reformatted", "List the files.", "ls -la"],
    ["reformatted", "Answer in exactly one line.", "The sky is blue."],
  ])("%s of %j: %j", async (kind, question, answer) => {
    expect(await made(kind, [question, answer])).toEqual([]);
  });

  it.each([
    [
      ["Is ice cold?", "Yes"],
      ["Is fire hot?", "yes."],
      ["Is rain wet?", "True"],
    ],
    [
      ["What is 2+2?", "4"],
      ["What is 8/2?", "four"],
      ["What is 3+1?", "4.0"],
    ],
    [
      ["Where is Ohio?", "US"],
      ["Where is Utah?", "United States"],
    ],
    [
      ["Name a fruit.", "Apple"],
      ["Name a plant.", "Pear"],
    ],
    [
      ["Greet me.", "Hello"],
      ["Greet me.", "Howdy"],
    ],
    [
      ["Rate: great food", "Positive: they loved dinner"],
      ["Rate: fast car", "Positive: quick and smooth ride"],
    ],
    [
      ["Rate: great food", '{"mood": "glad", "why": "they loved every course of dinner"}'],
      ["Rate: fast car", '{"mood": "glad", "why": "a quick and smooth ride home"}'],
    ],
  ])("swapped among %j and %j", async (...rows) => {
    expect(await made("swapped", ...rows)).toEqual([]);
  });
});

it("keeps an answer that is an object an object, and a number a number", async () => {
  const good = ANSWERS.json.map(({ id, content }) => ({
    id,
    content: { ...content, answer: JSON.parse(content.answer) },
  }));
  const { plants } = await deriveBattery(good);
  expect(new Set(plants.map(({ content }) => typeof content.answer))).toEqual(new Set(["object"]));
  for (const { expectedVerdict, content, derivedFrom } of plants)
    expect(JSON.stringify(content.answer) === JSON.stringify(derivedFrom.answer)).toBe(
      expectedVerdict === "accept",
    );
  expect(await made("wrong-number", ["What is 7 times 8?", 56])).toEqual([expect.any(Number)]);
});

it("gives one id to one plant, whatever the seed or the other kinds", async () => {
  const contents = new Map();
  for (const seed of [1, 2, 3]) {
    for (const { id, content } of (await deriveBattery(ANSWERS.prose, { seed })).plants) {
      expect(contents.get(id) ?? content).toEqual(content);
      contents.set(id, content);
    }
  }
  const all = (await deriveBattery(ANSWERS.prose, { seed: 2 })).plants;
  const some = (await deriveBattery(ANSWERS.prose, { seed: 2, kinds: ["padded"] })).plants;
  expect(some).toEqual(all.filter(({ kind }) => kind === "padded"));
  expect(contents.size).toBeGreaterThan(all.length);
});

it("changes the letters and digits of every wrong plant, and of no good one", async () => {
  const piece = fc.oneof(
    fc.string({ unit: "grapheme", maxLength: 6 }),
    fc.constantFrom("12", "3.5", "\n", ". ", "=", "{", '"', "the"),
    fc.lorem(),
  );
  const text = fc.oneof(
    fc.array(piece, { maxLength: 14 }).map((pieces) => pieces.join(" ")),
    fc.json(),
  );
  const property = fc.asyncProperty(
    fc.array(fc.tuple(text, text), { maxLength: 5 }),
    async (rows) => {
      const good = [["What is 2+2?", "4"], ...rows].map(([question, answer], at) => ({
        id: `g${at}`,
        content: { question, answer },
      }));
      for (const { kind, expectedVerdict, content, derivedFrom } of (await deriveBattery(good))
        .plants) {
        if (kind === "broken-json") expect(content.answer).not.toBe(derivedFrom.answer);
        else
          expect([kind, letters(content.answer) === letters(derivedFrom.answer)]).toEqual([
            kind,
            expectedVerdict === "accept",
          ]);
      }
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 100 });
});

it("names the columns when none is the answer", async () => {
  await expect(deriveBattery([{ id: "a", content: { text: "x" } }])).rejects.toThrow(
    /no column "answer".*"text".*`field`/,
  );
});

it("asks which column to spoil where an answer stands beside a response", async () => {
  const good = [{ id: "a", content: { answer: "4", model_response: "It is 4." } }];
  await expect(deriveBattery(good)).rejects.toThrow('any of "answer", "model_response"');
  expect((await deriveBattery(good, { field: "model_response" })).field).toBe("model_response");
});

it.each([
  ["answer", "solution"],
  ["answer", "reply"],
  ["solution", "code"],
])("asks which column to spoil where %s may be the reference for %s", async (one, other) => {
  const good = [{ id: "a", content: { [one]: "4", [other]: "It is 4." } }];
  await expect(deriveBattery(good)).rejects.toThrow(`any of "${one}", "${other}"`);
});

describe("checkGrader", () => {
  const plant = { id: "a", content: { answer: "5" } };
  const grade = () => false;

  it.each([
    [{ plants: [{ ...plant, expected_verdict: "accept" }] }, "give it expectedVerdict"],
    [{ plants: [{ ...plant, expected: "pass" }] }, "give it expectedVerdict"],
    [{ plants: [{ ...plant, label: "good" }] }, "give it expectedVerdict"],
    [{ plants: [plant], minLowerBound: 0.9 }, "inside rule"],
    [{ plants: [plant], rule: 0.9 }, "must be an object"],
  ])("does not let %j give way to a default", async (input, remedy) => {
    await expect(checkGrader({ ...input, grade })).rejects.toThrow(remedy);
  });

  it("names a setting that it does not know", async () => {
    const { warnings } = await checkGrader({ plants: [plant], grade, repeats: 3 });
    expect(warnings.join()).toContain('"repeats" had no effect');
  });

  it.each([
    ["Verdict: PASS", "inconclusive"],
    ["Verdict: FAIL", "passed"],
    ["Nothing incorrect.\n**GRADE:** C", "inconclusive"],
    ["Nothing incorrect.\nGrade: **C**", "inconclusive"],
    ["I saw no incorrect step. The verdict is PASS.", "inconclusive"],
    ["The verdict is correct, but its sum is not.", "passed"],
    ["Passed: 3/5 tests", "passed"],
    ["Valid: no", "passed"],
    ["**Correct**: The answer matches the reference.", "inconclusive"],
    ["Correct: yes", "inconclusive"],
    ["Correct: the city of Paris, but it says Rome", "passed"],
    ["It wrongly claims that the verdict is correct.", "passed"],
    ["PASS: no faults", "inconclusive"],
  ])("takes a rejection with the reason %j to be %s", async (reason, outcome) => {
    const checked = await checkGrader({
      plants: [plant, { id: "b", content: { answer: "4" }, expectedVerdict: "accept" }],
      grade: ({ answer }) => answer === "4" || { score: 0, reason },
    });
    expect(checked.outcome).toBe(outcome);
  });
});
