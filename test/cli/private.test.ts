import { once } from "node:events";
import { createServer } from "node:http";
import { beforeAll, describe, expect, it } from "vitest";
import { EXAMPLE, exampleUser, inspectLog } from "../kinds/plants/example.ts";
import { newUser } from "../support/cli.ts";
import { useService } from "../support/service.ts";

const service = useService("embedded");
const elsewhere = useService("embedded");
const owner = exampleUser();
let project, reflex;

beforeAll(async () => {
  project = await owner.init(service, "--private");
  owner.write("bad.csv", "id,a\np,0\n");
  owner.write("work.csv", "id,a\nx,1\ny,2\nz,3\n");
  // It accepts one item in four, and prints no header.
  const grader = ["awk", "-F,", "NR > 1 { print $1, ($2 == 1) }"];
  const files = ["--plants", "bad.csv", "--items", "work.csv"];
  reflex = (await owner.run(["check", ...files, "--checker", "g", "--json", "--", ...grader])).json;
});

describe.concurrent("a private project", () => {
  it("shows a shared run to a stranger, who is told that it is unchecked", async () => {
    const { url } = (await owner.run(["share", "run", reflex.run, "--json"])).json;
    const { code, json, stderr } = await newUser().run(["verdict", url, "--json"]);
    expect([code, json.run]).toEqual([0, reflex.run]);
    expect(stderr).toMatch(/only the service's word/);
  });

  it("has verify repeat the report's warnings", async () => {
    const { code, json } = await owner.run(["verify", reflex.run, "--min-rate", "1", "--json"]);
    expect([code, json.caveats[0]]).toEqual([0, expect.stringMatching(/^Refusal reflex/)]);
  });

  it("tells a key that cannot read why its cancelled log was not sent", async () => {
    const sealing = ["seal", ...EXAMPLE, "--checker", "g", "--json", "--out"];
    expect((await owner.run([...sealing, "h.xlsx"])).stderr).toMatch(/workbook cannot be written/);
    const { run } = (await owner.run([...sealing, "h.csv"])).json;
    const key = (await owner.run(["keys", "add", "--scope", "submit", "--json"])).json.privateKey;
    owner.write("cut.json", inspectLog("cancelled", [[/i_\w+/.exec(owner.read("h.csv"))[0], "C"]]));
    const { code, stdout } = await owner.run(["submit", run, "cut.json"], {
      env: { CATCHPROOF_KEY: key },
    });
    expect([code, stdout]).toEqual([2, expect.stringMatching(/cut.json is incomplete/)]);
  });

  it("does not unblind the log of another run", async () => {
    owner.write("other.json", inspectLog("success", [["1", "C"]]));
    const { code, stderr } = await owner.run(["unblind", reflex.run, "other.json"]);
    expect([code, stderr]).toEqual([3, expect.stringMatching(/other.json: "1" is not in the run/)]);
  });

  it("signs no token for another service", async () => {
    const credentials = [];
    const other = createServer((request, response) => {
      credentials.push(request.headers.authorization);
      response.writeHead(404, { "content-type": "application/problem+json" });
      response.end(JSON.stringify({ code: "not_found", status: 404, detail: "No such project." }));
    });
    await once(other.listen(0, "127.0.0.1"), "listening");
    const path = `/p/${project.project}`;
    const address = `http://127.0.0.1:${other.address().port}${path}`;
    const { code } = await owner.run(["audit", address]);
    const env = { CATCHPROOF_KEY: project.keyFile };
    await owner.run(["verify", `${address}/runs/${reflex.run}`], { env });
    other.close();
    expect([code, credentials]).toEqual([3, [undefined, undefined]]);
    expect((await owner.run(["audit", project.url + path])).code).toBe(0);
  });

  it("is not frozen by an export that cannot be saved", async () => {
    const mover = newUser();
    await mover.init(service, "--private");
    expect((await mover.run(["export", "--to", elsewhere.url, "--out", "."])).code).toBe(3);
    expect((await mover.run(["keys", "add", "--scope", "read"])).code).toBe(0);
  });
});
