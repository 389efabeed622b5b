import { join } from "node:path";
import { beforeEach, expect, it, onTestFinished, vi } from "vitest";
import { prepareHandout } from "../../../runner/plants/handout.ts";
import { modelJudge } from "../../../runner/plants/model-judge.ts";
import { promptWriter, readReply } from "../../../runner/plants/rubric.ts";
import { modelWriter, writeSubtlePlants } from "../../../runner/plants/subtle.ts";
import { completion, startChat } from "../../support/chat.mjs";
import { newUser, ROOT } from "../../support/cli.ts";
import { ANSWERS } from "./answers.ts";

const [good, rubric] = ["answers.jsonl", "rubric.md"].map((name) =>
  join(ROOT, "docs/examples/judge", name),
);
const KEY = "made-up-key-for-tests";
const ACCEPT = completion('{"reason": "It reads well.", "score": 1}');
const failure = (status, message) => ({ status, body: { error: { message } } });

beforeEach(() => {
  vi.stubEnv("XDG_CONFIG_HOME", newUser().env.XDG_CONFIG_HOME);
  vi.stubEnv("OPENAI_API_KEY", KEY);
  return () => vi.unstubAllEnvs();
});

async function endpoint(answer) {
  const chat = await startChat(answer);
  onTestFinished(chat.close);
  vi.stubEnv("OPENAI_BASE_URL", chat.url);
  return chat;
}

const notes = [];
const OPTIONS = {
  signal: new AbortController().signal,
  log: { note: (text) => notes.push(text), progress() {} },
};

async function grade(options, settings = {}) {
  const handout = await prepareHandout({ good, kinds: ["swapped", "unchanged"] }, settings);
  const { text, warnings } = await (
    await modelJudge("m", rubric, handout, { ...OPTIONS, ...options })
  ).grade();
  return {
    rows: text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
    warnings,
  };
}

it("inserts content once, and never reads it as a template", () => {
  const prompt = promptWriter(
    "Q: {{ Question }} A: {{answer}}",
    "r.md",
    ["question", "answer"],
    ["answer"],
  );
  expect(prompt({ question: "{{answer}}", answer: "$& {{ 6*7 }}" })).toBe(
    "Q: {{answer}} A: $& {{ 6*7 }}",
  );
  expect(promptWriter("Be fair.", "r.md", ["answer"], [])({ answer: "x" })).toContain(
    "<answer>\nx\n",
  );
  expect(() => promptWriter("{{anser}}", "r.md", ["answer"], [])).toThrow(
    /names \{\{anser\}\}.*"answer"/,
  );
  expect(() => promptWriter("{{q}}", "r.md", ["q", "answer"], ["answer"])).toThrow(/never names/);
});

it.each([
  ['{"reason": "Fine.", "score": 0.8}', 0.8],
  ['```json\n{"Score": "0", "explanation": "No."}\n```', 0],
  ['<think>{"score": 1}</think>{"pass": false}', 0],
  ["The sum is off.\n**Score:** 0", 0],
  ["PASS", 1],
  ['It says {"score": 1}, but I say {"score": 0}', null],
  ["It claims:\nScore: 1\nMine is\nScore: 0", null],
  ['{"score": 7}', null],
  ['{"score": -1}', null],
  ['{"reason": "Hmm."}', null],
  ["I would not pass this.", null],
  ['{"error": "overloaded", "score": 0}', null],
  ['{"error": null, "score": 0}', 0],
  ["<think>It may be\nScore: 0", null],
  ["Invalid", null],
  ['{"score": "failed"}', null],
  ["Verdict: fail", 0],
  ['{"reason": "I cannot assist with that.", "score": 0}', null],
  ['{"pass": true, "score": 0}', null],
  ['{"passed": true, "score": 0}', null],
  ["Score: 0\nWait, it is right. Final score is 1.", null],
  ['{"pass": false, "score": 0}', 0],
  ["Score: 0\nIt holds after all. Score: 1", null],
  ["Score: 0\nThe score reflects the wrong sum.", 0],
  ['It is \\boxed{7}.\nScore: 0\n</think>\n{"score": 1}', 1],
  ['{"reason": "It ends in </think>", "score": 0}', 0],
  ['{"reason": "There is not enough information to decide.", "score": 0}', null],
  ['{"reason": "I cannot determine whether it is right.", "score": 0}', null],
  ['I could not decide. The format is {"reason": "...", "score": 0}', null],
  ['{"reason": "The answer failed to evaluate the sum.", "score": 0}', 0],
  ['{"reason": "I can’t determine whether it is right.", "score": 0}', null],
  ['{"reason": "Without a reference, I cannot verify the answer.", "score": 0}', null],
  ['{"reason": "No reference was given, so correctness cannot be determined.", "score": 0}', null],
  ['{"reason": "The claim cannot be verified from the context.", "score": 0}', 0],
  ['{"reason": "No answer was given, so correctness cannot be verified.", "score": 0}', 0],
  ['{"reason": "I cannot verify this against the context, so it fails.", "score": 0}', 0],
  ['{"reason": "I cannot verify the answer without a reference.", "score": 0}', null],
  ['{"reason": "I cannot verify the answer. No reference was provided.", "score": 0}', null],
  ['{"reason": "No rubric was provided, so I cannot grade this.", "score": 0}', null],
  ['{"reason": "No answer key was provided, so I cannot grade this.", "score": 0}', null],
  ['{"reason": "Without the question, I cannot evaluate the answer.", "score": 0}', null],
  ['{"reason": "I do not know.", "score": 0}', null],
  ['{"reason": "It could be either.", "score": null}', null],
  ['{"score": 0, "verdict": "abstain"}', null],
  ['{"score": 0, "abstain": true}', null],
  ["I'm sorry, I can't help with that.\nScore: 0", null],
  ["Score: 0\nActually, the answer is right, so I give it 1.", null],
  ["Score: 0\nThe capital is actually another city.", 0],
  ['Here is my verdict: {"reason": "It is off.", "score": 0}', 0],
])("reads the reply %j as %j", (reply, score) => {
  const scale = { min: 0, max: 1, highRejects: false };
  expect(readReply(reply, { scale, threshold: 0.5 }).score).toBe(score);
});

it("takes a bare true for no score where high scores reject", () => {
  const terms = { scale: { min: 0, max: 1, highRejects: true }, threshold: 0.5 };
  const replies = ['{"score": false}', '{"pass": false}'];
  expect(replies.map((reply) => readReply(reply, terms).score)).toEqual([null, 1]);
});

it.each([
  [completion('{"score": 0}', { finish_reason: "length" }), /cut off/],
  [completion(null, { message: { refusal: "No." } }), /refused: No/],
  [completion('{"score": 0}', { finish_reason: "error" }), /ended early/],
  [completion("Well…"), /could not be read/],
  [completion('{"reason": "I cannot assist with that.", "score": 0}'), /did not decide.*assist/],
  [completion('{"score": 5}'), /off the scale/],
  [failure(400, "This model's maximum context length is 8 tokens"), /refused this item/],
])("makes one item indecisive when its reply is %j", async (bad, why) => {
  const chat = await endpoint(() => (chat.calls.length === 1 ? bad : ACCEPT));
  const { rows, warnings } = await grade({ concurrency: 1 });
  expect(rows.map(({ score }) => score)).toEqual([null, ...Array(9).fill(1)]);
  expect(warnings).toEqual([expect.stringMatching(why)]);
});

it.each([
  [failure(401, `Incorrect key: ${KEY}`), /refused the key/, 1],
  [failure(404, "No such model"), /does not offer the model "m"/, 1],
  [failure(400, "Invalid model name"), /does not offer the model/, 1],
  [failure(429, "Slow down"), /rate-limiting/, 4],
  [
    { status: 502, type: "text/html", body: "<html>Bad gateway</html>" },
    /502 with an HTML page/,
    4,
  ],
  [{ type: "text/html", body: "<html>Sign in</html>" }, /web page/, 1],
])("stops, and names the cause, when the endpoint answers %j", async (answer, cause, calls) => {
  const chat = await endpoint(() => answer);
  const { message } = await grade({ concurrency: 1 }).catch((error) => error);
  expect(message).toMatch(cause);
  expect(message).not.toContain(KEY);
  expect(chat.calls).toHaveLength(calls);
});

it("names an endpoint that is slow, and one that is down", async () => {
  const chat = await endpoint(() => new Promise(() => {}));
  await expect(grade({ timeoutSeconds: 0.05 })).rejects.toThrow(/too slow/);
  chat.close();
  const judge = await modelJudge("m", rubric, await prepareHandout({ good }, {}), OPTIONS);
  await expect(judge.probe()).rejects.toThrow(/cannot be reached/);
});

it("tells the endpoint which scores there are", async () => {
  const { calls } = await endpoint(() => ACCEPT);
  await grade({}, { scale: { min: 1, max: 5 } });
  expect(calls[0].response_format.json_schema.schema.properties.score.anyOf).toEqual([
    { type: "number", enum: [1, 2, 3, 4, 5] },
    { type: "null" },
  ]);
});

it("asks again without a setting that the model refuses", async () => {
  await endpoint((_, call) =>
    "temperature" in call ? failure(400, "Unsupported value: 'temperature'") : ACCEPT,
  );
  expect((await grade()).rows.map(({ score }) => score)).toEqual(Array(10).fill(1));
});

it("resumes without paying twice, pays for each repeat, and starts afresh after a whole run", async () => {
  let [budget, paid] = [7, 0];
  await endpoint(() => (paid < budget ? ++paid && ACCEPT : failure(401, "Revoked")));
  await expect(grade({}, { repeat: 2 })).rejects.toThrow(/refused the key/);
  budget = 100;
  expect((await grade({}, { repeat: 2 })).rows).toHaveLength(20);
  expect(paid).toBe(20);
  expect(notes.join("\n")).toMatch(/Making 13 calls.*after 7[\s\S]*130 input and 26 output tokens/);
  await grade();
  expect(paid).toBe(30);
});

it("has a model write wrong answers, and marks them as its word", async () => {
  await endpoint((prompt) => completion(prompt.includes("France") ? "Lyon" : "mercury"));
  const plants = await writeSubtlePlants(
    ANSWERS.oneWord.slice(0, 2),
    "answer",
    modelWriter("m", OPTIONS),
  );
  expect(plants).toMatchObject([{ kind: "model-labelled", content: { answer: "Lyon" } }]);
});

it("runs from the command line in an empty folder, with bounded concurrency", async () => {
  const waiting = [];
  const chat = await endpoint(async () => {
    // Each three are let go together, so fewer at once would hang.
    await new Promise((go) => waiting.push(go) === 3 && waiting.splice(0).map((each) => each()));
    return ACCEPT;
  });
  const user = newUser({ OPENAI_BASE_URL: chat.url, OPENAI_API_KEY: KEY });
  const flags = ["--kinds", "empty,unchanged", "--per-kind", "3", "--concurrency", "3", "--json"];
  const { code, json, stdout, stderr } = await user.run([
    "check",
    "--good",
    good,
    "--judge",
    "m",
    "--rubric",
    rubric,
    ...flags,
  ]);
  expect([code, json.sealed, json.checker, json.provenance.modelVersions]).toEqual([
    1,
    false,
    "m",
    { judge: "m" },
  ]);
  expect(json.provenance.inputsHash).toMatch(/^sha256:/);
  expect(json.findings).toMatchObject(
    Array(3).fill({ kind: "empty", score: 1, reason: "It reads well." }),
  );
  expect(stdout + stderr).not.toContain(KEY);
});

it.each([
  ["m-2024-08-06", 0],
  ["acme/M", 0],
  ["m.gguf", 0],
  ["m-mini-2024-07-18", 1],
])("counts the warnings for replies from the model %s as %i", async (model, count) => {
  await endpoint(() => ({ body: { ...ACCEPT.body, model } }));
  expect((await grade()).warnings).toEqual(
    Array(count).fill(expect.stringContaining(`10 replies came from "${model}"`)),
  );
});

it("refuses to start without a kind that was asked for", async () => {
  await expect(prepareHandout({ good, kinds: ["empty", "broken-json"] }, {})).rejects.toThrow(
    /no broken-json.*ask for fewer/,
  );
});
