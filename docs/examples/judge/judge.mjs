import { createInterface } from "node:readline";

for await (const line of createInterface({ input: process.stdin })) {
  const { id, reference, answer } = JSON.parse(line);
  const found = answer.includes(reference);
  const reason = `The answer ${found ? "has" : "lacks"} the right number, ${reference}.`;
  console.log(JSON.stringify({ id, score: Number(found), reason }));
}
