// Stands in for a model under three prompts: each sees the truth through its own noise.
import { createHash } from "node:crypto";
import { createInterface } from "node:readline";

const PROMPTS = {
  terse: { noise: 4.5, kindness: 0 },
  careful: { noise: 2.4, kindness: 0.5 },
  friendly: { noise: 3, kindness: 1.4 },
  compare: { noise: 3, kindness: 0 },
};
const [prompt] = process.argv.slice(2);

function rate(question, answer) {
  const { noise, kindness } = PROMPTS[prompt];
  const [a, b] = question.match(/\d+/g).map(Number);
  const luck =
    createHash("sha256")
      .update(prompt + question + answer)
      .digest()[0] /
      255 -
    0.5;
  const rating = (answer === `It is ${a + b}.` ? 4 : 2) + kindness + noise * luck;
  return Math.min(5, Math.max(1, Math.round(rating)));
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, question, answer, first, second } = JSON.parse(line);
  const verdict = answer
    ? { score: rate(question, answer) }
    : { winner: rate(question, first) + 1 >= rate(question, second) ? "A" : "B" };
  console.log(JSON.stringify({ id, ...verdict }));
}
