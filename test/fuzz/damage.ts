import { mulberry32 } from "../../core/stats/mulberry32.ts";

export const RUNS = Number(process.env.FUZZ_RUNS ?? 100);
export const SEED = Number(process.env.FUZZ_SEED ?? 1);

const WORDS = [
  ...["", " ", "__proto__", "constructor", "toString", "null", "NaN", "0", "-1", "1e999", "01"],
  ...[
    "\0",
    "\n",
    "\r\n",
    "\u2028",
    "\ufeff",
    "\u202e",
    "😀",
    "é",
    "\\",
    '"',
    "'",
    "%",
    "%ff",
    "%00",
  ],
  ...["<b>", "]]>", "|", "=1+1", "$&", "(", "[", "*", "..", "/", "@", "a@", "?", "#", "+"],
  ...["passed", "failed", "PASS", "accept", "reject", "withdraw", "admin", "log", "run_"],
  ...["9007199254740993", "9".repeat(40), "x".repeat(129), "y".repeat(5000)],
];
const NUMBERS = [
  0,
  1,
  -1,
  2,
  0.5,
  1e-9,
  5e-324,
  255,
  100_001,
  2 ** 31,
  2 ** 53,
  1e21,
  1.7e308,
  -1.7e308,
];
const SYNTAX = [...'{}[],:"\\\n =+-/.0159AZaez', "\\ud800", "\\u0000", "\n\n", "— ", "1e999"];

const isContainer = (value) => typeof value === "object" && value !== null;

/** Every member and element inside a value, as [container, name]. */
const placesIn = (value) =>
  isContainer(value)
    ? Object.keys(value).flatMap((name) => [[value, name], ...placesIn(value[name])])
    : [];

const define = (container, name, value) =>
  Object.defineProperty(container, name, {
    value,
    enumerable: true,
    writable: true,
    configurable: true,
  });

/** Seeded ways to spoil text and JSON. Most keep the shape, so that they get past the schemas. */
export function damager(name) {
  const random = mulberry32(
    [...name].reduce((seed, char) => Math.imul(seed, 31) + char.charCodeAt(0), SEED),
  );
  const below = (count) => Math.floor(random() * count);
  const pick = (choices) => choices[below(choices.length)];
  const word = () => pick(WORDS);

  function anything(depth = 2) {
    const some = (make) => Array.from({ length: depth > 0 ? below(4) : 0 }, make);
    return pick([
      word,
      () => pick(NUMBERS),
      () => pick([null, true, false]),
      () => some(() => anything(depth - 1)),
      () => Object.fromEntries(some(() => [word(), anything(depth - 1)])),
    ])();
  }

  function text(given) {
    const at = below(given.length + 1);
    const [head, tail, reach] = [given.slice(0, at), given.slice(at), 1 + below(8)];
    const lines = given.split("\n");
    return pick([
      () => head,
      () => head + tail.slice(reach),
      () => head + tail.slice(0, reach) + tail,
      () => head + pick(SYNTAX) + tail,
      () => head + pick(SYNTAX) + tail.slice(1),
      () => head + word() + tail,
      () => head + String.fromCharCode((tail.charCodeAt(0) || 0) ^ (1 << below(7))) + tail.slice(1),
      () => lines.toSpliced(below(lines.length), below(2), pick(lines)).join("\n"),
    ])().toWellFormed();
  }

  function alike(old, others) {
    const cousins = others.filter((other) => typeof other === typeof old && other !== old);
    if (cousins.length > 0 && below(3) === 0) return structuredClone(pick(cousins));
    if (typeof old === "number") return pick([pick(NUMBERS), old + 1, old - 1, old / 2]) || 0;
    if (typeof old === "string") return below(2) ? word() : text(old);
    if (typeof old === "boolean") return !old;
    if (!Array.isArray(old) || old.length === 0) return pick([null, anything()]);
    return pick([[], old.toReversed(), old.slice(1), [...old, structuredClone(pick(old))]]);
  }

  /** Gives one string another spelling wherever it stands, so that ids still match each other. */
  function renamed(given) {
    const texts = placesIn(given)
      .map(([holder, key]) => holder[key])
      .filter((each) => typeof each === "string");
    if (texts.length === 0) return anything();
    return JSON.parse(
      JSON.stringify(given)
        .split(JSON.stringify(pick(texts)))
        .join(JSON.stringify(word())),
    );
  }

  function value(given) {
    if (below(6) === 0) return renamed(given);
    const root = { value: structuredClone(given) };
    for (let edits = pick([1, 1, 1, 2, 4]); edits > 0; edits--) {
      const places = placesIn(root);
      const [holder, key] = pick(places);
      const roll = holder === root ? 9 : below(10);
      if (roll === 0 && Array.isArray(holder)) holder.splice(Number(key), 1);
      else if (roll === 0) delete holder[key];
      else if (roll === 1 && !Array.isArray(holder)) define(holder, word(), anything());
      else if (roll === 2) define(holder, key, anything());
      else
        define(
          holder,
          key,
          alike(
            holder[key],
            places.map(([each, at]) => each[at]),
          ),
        );
    }
    return root.value;
  }

  return { below, pick, word, anything, text, value };
}
