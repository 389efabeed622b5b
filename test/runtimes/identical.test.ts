import { describe, expect, it } from "vitest";
import { canonicalJson } from "../../core/json/canonical.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { classifyUnsealed } from "../../core/runs/unsealed.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { newProject, post, useService } from "../support/service.ts";
import { AWKWARD } from "./awkward.ts";

const services = Object.entries(RUNTIMES).map(([name, start]) => [name, useService(start)]);

const signedPart = ({ outcome, reasons, result }) => canonicalJson({ outcome, reasons, result });

describe.each(Object.values(KINDS))("the same $name evidence", (kind) => {
  const { plan, evidence } = AWKWARD[kind.name];

  it("is classified to the same bytes on every runtime", async () => {
    for (const request of [kind.example, { plan, evidence }]) {
      const here = await classifyUnsealed(kind, request);
      expect(here.result).not.toBeNull();
      for (const [name, { url }] of services) {
        const response = await fetch(`${url}/v1/classify/${kind.name}`, {
          method: "POST",
          body: JSON.stringify(request),
        });
        expect(await response.text(), name).toBe(JSON.stringify(here));
      }
    }
  });

  it("is sealed to the same verdict on each runtime, which every other one verifies", async () => {
    const verdicts = new Set();
    for (const [sealedOn, service] of services) {
      const { client, logKey } = await newProject(service);
      const { run } = await client.seal({ kind: kind.name, plan, checker: "prüfer@1" });
      const verdict = await client.submit(run, evidence);
      expect(verdict).toMatchObject({ state: "judged", result: expect.any(Object) });
      expect(verdict.result).not.toBeNull();
      verdicts.add(signedPart(verdict));
      const bundle = await client.bundle(run);
      for (const [checkedOn, { url }] of services) {
        const { body } = await post(`${url}/v1/verify`, { bundle, logKey });
        expect(body.valid, `${sealedOn} on ${checkedOn}`).toBe(true);
        verdicts.add(signedPart(body.verdict));
      }
    }
    expect(verdicts.size).toBe(1);
  });
});
