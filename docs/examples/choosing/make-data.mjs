// Made-up work: sums, of which three in ten are wrong.
import { writeFileSync } from "node:fs";

function answerTo(n, wrong) {
  const [a, b] = [100 + n, 17 + ((n * 7) % 60)];
  return {
    question: `What is ${a} + ${b}?`,
    answer: `It is ${a + b + (wrong ? 1 + (n % 9) : 0)}.`,
  };
}

function write(path, from, count, row) {
  const rows = Array.from({ length: count }, (_, at) => ({
    id: `q${from + at}`,
    ...row(from + at),
  }));
  writeFileSync(path, rows.map((each) => `${JSON.stringify(each)}\n`).join(""));
}

const isWrong = (n) => n % 10 < 3;

write("labelled.jsonl", 0, 200, (n) => ({
  expected_verdict: isWrong(n) ? "reject" : "accept",
  ...answerTo(n, isWrong(n)),
}));
write("unlabelled.jsonl", 200, 600, (n) => answerTo(n, isWrong(n)));
write("pairs.jsonl", 800, 100, (n) => {
  const { question, answer } = answerTo(n, false);
  return { question, first: answer, second: answerTo(n, true).answer, winner: 1 };
});
