import canonicalize from "canonicalize";
import fc from "fast-check";
import { afterAll, beforeAll, expect, it } from "vitest";
import { fromBase64, fromUtf8, toBase64, utf8 } from "../../core/crypto/bytes.ts";
import { generateKey, importSigner } from "../../core/crypto/keys.ts";
import { importPublicKey } from "../../core/crypto/public-key.ts";
import { CatchproofError } from "../../core/errors.ts";
import { canonicalJson } from "../../core/json/canonical.ts";
import { parseJson } from "../../core/json/parse.ts";
import { validate } from "../../core/json/validate.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { openCheckpoint } from "../../core/log/checkpoint.ts";
import { entryHash } from "../../core/log/entry.ts";
import { verifyInclusion } from "../../core/log/merkle.ts";
import { formatNoteKey, parseNoteKey } from "../../core/log/note.ts";
import { parseProof } from "../../core/log/proof.ts";
import { parseTilePath } from "../../core/log/tiles.ts";
import { checkSignature, readReceipt } from "../../core/receipts/receipts.ts";
import { signStatement } from "../../core/receipts/sign.ts";
import { parseToken, signToken } from "../../core/receipts/token.ts";
import { verifyBundle } from "../../core/verify/bundle.ts";
import { Envelope } from "../../schemas/receipts.ts";
import { report } from "../durability/history.ts";
import { newStage, RIGS } from "../durability/stage.ts";
import { judgedRun } from "../durability/writes.ts";
import { useService } from "../support/service.ts";
import { damager, RUNS, SEED } from "./damage.ts";

const rig = useService(RIGS.embedded);
const real = { bundles: {} };
let tried = 0;

beforeAll(async () => {
  const stage = await newStage(rig);
  real.logKey = stage.access.logKey;
  for (const kind of Object.keys(KINDS)) {
    const run = await judgedRun(stage, kind);
    real.bundles[kind] = await stage.client.bundle(run);
    real.proof = (await stage.client.verdict(run)).proof;
  }
});
afterAll(() => report(`fuzzed parsers: ${tried} inputs`));

/** A spoiled input is refused with an error of ours, or else `accept` says what must hold of it. */
async function fuzz({ runs, sound, spoil, read, accept }) {
  const expected = await read(sound);
  let refused = 0;
  for (let run = 0; run < runs; run++, tried++) {
    const input = spoil();
    const outcome = await (async () => ({ value: await read(input) }))().catch((error) => ({
      error,
    }));
    const context = `for ${JSON.stringify(input).slice(0, 2000)}`;
    if ("error" in outcome) {
      expect(outcome.error, context).toBeInstanceOf(CatchproofError);
      refused++;
    } else {
      expect(outcome.value, context).toEqual(accept ? accept(input) : expected);
    }
  }
  expect(refused).toBeGreaterThan(0);
}

const refuse = () => {
  throw new CatchproofError("refused", "It does not hold.");
};

it("JSON: whatever JSON.stringify writes is read, and canonicalized as another library does", () => {
  const property = fc.property(fc.jsonValue({ stringUnit: "grapheme", maxDepth: 6 }), (value) => {
    tried++;
    const text = JSON.stringify(value);
    expect(canonicalJson(parseJson(text, "It"))).toBe(canonicalize(JSON.parse(text)));
  });
  fc.assert(property, { seed: SEED, numRuns: RUNS * 2 });
});

it("JSON: damaged text is refused, or read as JSON.parse reads it", () => {
  const damage = damager("json");
  return fuzz({
    runs: RUNS * 10,
    sound: "{}",
    spoil: () =>
      damage.text(JSON.stringify(damage.below(2) ? damage.anything(3) : KINDS.plants.example)),
    read: (text) => canonicalJson(parseJson(text, "It")),
    accept: (text) => canonicalize(JSON.parse(text)),
  });
});

it("JSON: a repeated member name is found at any depth, however it is spelled", () => {
  const damage = damager("repeats");
  for (let run = 0; run < RUNS; run++, tried++) {
    const name = damage.word();
    const escaped = name.replace(
      /./gs,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
    );
    const [first, between] = [damage.anything(), damage.anything()].map((each) =>
      JSON.stringify(each),
    );
    const text = `[${between},{"in":{${JSON.stringify(name)}:${first},"between":${between},"${escaped}":1}}]`;
    expect(() => parseJson(text, "It"), text).toThrow("repeated member name");
  }
});

it.each(["ed25519", "p256"])(
  "envelope, %s: only the statement that was signed verifies",
  async (algorithm) => {
    const damage = damager(algorithm);
    const signer = await importSigner((await generateKey(algorithm)).privateKey);
    const { origin, action, run, outcome, bodyDigest } = await readReceipt(real.proof.envelope);
    const sound = await signStatement({ origin, action, run, outcome, bodyDigest }, signer);
    const statement = fromUtf8(fromBase64(sound.payload));
    const carrying = (text) => ({ ...sound, payload: toBase64(utf8(text)) });
    await fuzz({
      runs: RUNS * 3,
      sound,
      spoil: () =>
        damage.pick([
          () => damage.value(sound),
          () => carrying(damage.text(statement)),
          () => carrying(JSON.stringify(damage.value(JSON.parse(statement)))),
        ])(),
      async read(envelope) {
        const receipt = await readReceipt(validate(Envelope, envelope, "envelope"));
        await checkSignature(receipt, signer.publicKey);
        return [receipt.keyId, fromUtf8(receipt.payload)];
      },
    });
  },
);

it.each(["ed25519", "p256"])(
  "key, %s: damage is refused, or gives another key",
  async (algorithm) => {
    const damage = damager(`key ${algorithm}`);
    const { publicKey, privateKey } = await generateKey(algorithm);
    const message = utf8("a message");
    const signature = await (await importSigner(privateKey)).sign(message);
    await fuzz({
      runs: RUNS * 2,
      sound: publicKey,
      spoil: () => damage.text(publicKey),
      async read(text) {
        const key = await importPublicKey(text);
        return (await key.verify(message, signature)) ? key.id : refuse();
      },
    });
  },
);

it("token: only the claims that were signed are read", async () => {
  const damage = damager("token");
  const signer = await importSigner((await generateKey()).privateKey);
  const sound = await signToken("project", new Date(2e12), signer, "read");
  await fuzz({
    runs: RUNS * 3,
    sound,
    spoil: () => damage.text(sound),
    async read(text) {
      const { isSignedBy, ...claims } = parseToken(text) ?? refuse();
      return (await isSignedBy(signer.publicKey)) ? claims : refuse();
    },
  });
});

it("log key: only the key itself is read", () => {
  const damage = damager("log key");
  const read = async (text) => formatNoteKey(await parseNoteKey(text));
  return fuzz({ runs: RUNS * 3, sound: real.logKey, spoil: () => damage.text(real.logKey), read });
});

it("note: only the checkpoint that was signed opens", async () => {
  const damage = damager("note");
  const keys = [await parseNoteKey(real.logKey)];
  const sound = real.bundles.plants.checkpoint;
  await fuzz({
    runs: RUNS * 5,
    sound,
    spoil: () => damage.text(sound),
    read: (note) =>
      openCheckpoint(note, keys).then(({ origin, size, root }) => [origin, size, root]),
  });
});

it("proof: it holds only for the entry's own place and path", async () => {
  const damage = damager("proof");
  const keys = [await parseNoteKey(real.logKey)];
  const leaf = await entryHash(await readReceipt(real.proof.envelope));
  await fuzz({
    runs: RUNS * 5,
    sound: real.proof.tlogProof,
    spoil: () => damage.text(real.proof.tlogProof),
    async read(text) {
      const { index, hashes, checkpoint } = parseProof(text);
      const head = await openCheckpoint(checkpoint, keys);
      return (await verifyInclusion(leaf, index, hashes, head))
        ? [index, hashes, head.size]
        : refuse();
    },
  });
});

it("tile path: a tile has one spelling", () => {
  const damage = damager("tile");
  const paths = ["0/000", "entries/x001/x234/067.p/8", "63/999.p/255", "1/x999/x000/x000/x000/001"];
  function spell({ level, index, width }) {
    const digits = String(index);
    const groups = digits.padStart(Math.ceil(digits.length / 3) * 3, "0").match(/.../g);
    const name = groups.map((group, at) => (at < groups.length - 1 ? `x${group}` : group));
    return `${level}/${name.join("/")}${width === 256 ? "" : `.p/${width}`}`;
  }
  return fuzz({
    runs: RUNS * 10,
    sound: paths[1],
    spoil: () => damage.text(damage.pick(paths)),
    read: (path) => spell(parseTilePath(path) ?? refuse()),
    accept: (path) => path,
  });
});

it.each(Object.keys(KINDS))(
  "bundle, %s: what still verifies says just what the original says",
  (kind) => {
    const damage = damager(`bundle ${kind}`);
    const sound = real.bundles[kind];
    const strangers = Object.values(real.bundles).flatMap(({ entries }) => entries);
    const spliced = () => ({
      ...sound,
      entries: sound.entries.toSpliced(
        damage.below(sound.entries.length),
        damage.below(2),
        damage.pick(strangers),
      ),
    });
    return fuzz({
      runs: RUNS,
      sound,
      spoil: () => (damage.below(8) === 0 ? spliced() : damage.value(sound)),
      async read(bundle) {
        const { valid, verdict, checks } = await verifyBundle(bundle, { logKey: real.logKey });
        // A check reports whatever it throws, so a crash would pass for a refusal.
        expect(JSON.stringify(checks)).not.toMatch(
          /Cannot (read|convert|destructure)|is not (a function|iterable)/,
        );
        if (!valid) return verdict === null ? refuse() : "a verdict with no proof";
        const signed = bundle.entries.filter(({ index }) => index >= sound.entries[2].index);
        const { opening } = bundle.openings.find(({ run }) => run === bundle.run);
        return [verdict, opening, signed.map(({ index, body }) => [index, body])];
      },
    });
  },
);
