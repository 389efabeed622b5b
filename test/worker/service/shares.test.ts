import { expect, it } from "vitest";
import { newProject, useService } from "../../support/service.ts";
import { graded } from "../pages/runs.ts";

const service = useService("embedded");

async function privateRun() {
  const project = await newProject(service, { visibility: "private" });
  return { project, run: (await project.client.plants.check(graded())).run };
}

it("a link has a maker, a date and a label, and ends with the key that made it", async () => {
  const { project, run } = await privateRun();
  const maker = await project.withKey(["admin"]);
  const { url } = await maker.client.access.share({ run }, { label: "the auditor" });
  const described = { key: maker.id, label: "the auditor", createdAt: expect.stringMatching(/^2/) };
  expect(await project.client.access.shares()).toMatchObject([{ ...described, revoked: false }]);
  expect((await fetch(url)).status).toBe(200);
  await project.client.keys.revoke(maker.id);
  expect((await fetch(url)).status).toBe(404);
  expect(await project.client.access.shares()).toMatchObject([{ revoked: true }]);
});

it("no link is made to what does not exist", async () => {
  const { access } = (await privateRun()).project.client;
  for (const target of [{ badge: "nobody" }, { run: `run_${"a".repeat(20)}` }])
    await expect(access.share(target)).rejects.toMatchObject({ code: "not_found" });
});

it("a token works however many links a browser has opened", async () => {
  const { project, run } = await privateRun();
  const home = `${service.url}/p/${project.project}`;
  const jar = new Map();
  async function open(url) {
    const { pathname } = new URL(url);
    const sent = [...jar.values()].filter(({ path }) => `${pathname}/`.startsWith(`${path}/`));
    const response = await fetch(url, {
      headers: { cookie: sent.map(({ pair }) => pair).join("; ") },
    });
    for (const line of response.headers.getSetCookie()) {
      const [, pair, name, path] = /^((\w+)=[^;]+); Path=([^;]+)/.exec(line);
      jar.set(`${name} ${path}`, { pair, path });
    }
    return response.status;
  }
  await open(`${home}?token=${await project.client.access.token(60)}`);
  for (let count = 0; count < 10; count++)
    await open((await project.client.access.share({ run })).url);
  expect([await open(home), await open(`${home}/runs/${run}`)]).toEqual([200, 200]);
});
