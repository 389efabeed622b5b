import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { generateKey } from "../../core/crypto/keys.ts";
import { newUser, ROOT } from "../support/cli.ts";
import { checksTheSum, sums } from "../support/plants.ts";
import { newProject, useService } from "../support/service.ts";
import { runAs, succeed, tool } from "../support/tools.ts";

/** Past one tile, so that there are full and partial tiles and a second level. */
const SIZE = 270;
const EARLIER_SIZES = [2, 5, 8, 100, 255, 256, 257];

const service = useService();
const user = newUser();
const checkpoints = new Map();
let project = {};
let verdict = {};

beforeAll(async () => {
  await succeed(user, tool("go"), ["build", "-o", "logcheck", `${ROOT}test/outside/logcheck.go`], {
    // Debian's copy of x/mod, and no downloads.
    env: {
      GO111MODULE: "off",
      GOCACHE: join(ROOT, ".tools/go-cache"),
      GOPATH: "/usr/share/gocode",
      GOPROXY: "off",
      GOTOOLCHAIN: "local",
    },
  });
  project = await newProject(service);
  const remember = async (size) =>
    checkpoints.set(size, await project.session.text("/log/checkpoint"));
  await remember(2);
  verdict = await project.client.plants.check({ ...sums(), grade: checksTheSum });
  await remember(5);
  for (let size = 6; size <= SIZE; size++) {
    await project.client.keys.add({ publicKey: (await generateKey()).publicKey, scopes: ["read"] });
    if (size === SIZE || EARLIER_SIZES.includes(size)) await remember(size);
  }
}, 300_000);

function logcheck(command, texts, { key = project.logKey, more = [] } = {}) {
  for (const [at, text] of texts.entries()) user.write(`input-${at}`, text);
  const files = texts.map((_, at) => `input-${at}`);
  return runAs(user, "./logcheck", [key, command, ...files, ...more]);
}

const accepted = (stdout) => ({ code: 0, stdout: `${stdout}\n`, stderr: "" });
const refused = (why) => ({ code: 1, stderr: expect.stringMatching(why) });

/** Changes the first character of one line, which in base64 changes a byte. */
const changeLine = (text, at) =>
  text
    .split("\n")
    .map((line, index) => (index === at ? (line[0] === "A" ? "B" : "A") + line.slice(1) : line))
    .join("\n");

describe("sumdb/note", () => {
  it("opens every checkpoint with the project's log key", async () => {
    expect(checkpoints.size).toBe(EARLIER_SIZES.length + 1);
    for (const [size, checkpoint] of checkpoints)
      expect(await logcheck("checkpoint", [checkpoint])).toMatchObject(accepted(`${size} entries`));
  });

  it("refuses a changed size, a changed root and another project's key", async () => {
    const checkpoint = checkpoints.get(SIZE);
    for (const changed of [checkpoint.replace(`\n${SIZE}\n`, "\n9\n"), changeLine(checkpoint, 2)])
      expect(await logcheck("checkpoint", [changed])).toMatchObject(refused("invalid signature"));
    const { logKey: key } = await newProject(service);
    expect(await logcheck("checkpoint", [checkpoint], { key })).toMatchObject(
      refused("no verifiable signatures"),
    );
  });
});

describe("sumdb/tlog", () => {
  const consistency = async (from) =>
    (await project.session.json(`/log/consistency?from=${from}&to=${SIZE}`)).hashes.join("\n");

  it("accepts the proof that comes with a verdict", async () => {
    const { tlogProof, entry } = verdict.proof;
    expect(await logcheck("inclusion", [tlogProof, entry])).toMatchObject(accepted("entry 4 of 5"));
  });

  it.each([0, 1, 127, 255, 256, SIZE - 1])("accepts the inclusion of entry %i", async (index) => {
    const { tlogProof, entry } = await project.session.json(`/log/inclusion?index=${index}`);
    expect(await logcheck("inclusion", [tlogProof, entry])).toMatchObject(
      accepted(`entry ${index} of ${SIZE}`),
    );
  });

  it("refuses an inclusion proof with a changed entry, index or hash", async () => {
    const { tlogProof, entry } = await project.session.json("/log/inclusion?index=4");
    for (const changed of [
      [tlogProof, entry.replace("verdict", "decide")],
      [tlogProof.replace("index 4", "index 5"), entry],
      [changeLine(tlogProof, 3), entry],
    ])
      expect(await logcheck("inclusion", changed)).toMatchObject(refused("invalid transparency"));
  });

  it.each(EARLIER_SIZES)("accepts that the log extends its first %i entries", async (size) => {
    const texts = [checkpoints.get(size), checkpoints.get(SIZE), await consistency(size)];
    expect(await logcheck("consistency", texts)).toMatchObject(accepted(`${SIZE} extends ${size}`));
  });

  it("refuses a consistency proof with a changed hash, or for another size", async () => {
    for (const hashes of [changeLine(await consistency(100), 1), await consistency(101)]) {
      const texts = [checkpoints.get(100), checkpoints.get(SIZE), hashes];
      expect(await logcheck("consistency", texts)).toMatchObject(refused("invalid transparency"));
    }
  });

  const TILES = ["0/000", "0/001.p/14", "1/000.p/1", "entries/000", "entries/001.p/14"];

  it("reads the whole log from its tiles", async () => {
    const more = [`${project.api}/log`];
    const { code, stdout } = await logcheck("tiles", [checkpoints.get(SIZE)], { more });
    expect(code).toBe(0);
    expect(stdout.trim().split("\n").toSorted()).toEqual(
      [`${SIZE} entries`, ...TILES.map((tile) => `tile/${tile}`)].toSorted(),
    );
  });

  it.each(TILES)("refuses a mirror that changes one bit of the tile %s", async (tile) => {
    const mirror = createServer(async ({ url }, response) => {
      const bytes = new Uint8Array(await (await fetch(`${project.api}/log${url}`)).arrayBuffer());
      if (url === `/tile/${tile}`) bytes[20] ^= 1;
      response.end(bytes);
    });
    await once(mirror.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => mirror.close());
    const more = [`http://127.0.0.1:${mirror.address().port}`];
    expect(await logcheck("tiles", [checkpoints.get(SIZE)], { more })).toMatchObject(
      refused(/does not match its tile|inconsistent tile/),
    );
  });
});
