import { createApp } from "../../worker/app.ts";

// The real app, with a hand on each of its database calls. It uses web standards alone, so the
// same file runs inside workerd and in this process.

const through = (database, call) => ({
  prepare: (sql) => database.prepare(sql),
  batch: (statements) => call(() => database.batch(statements)),
});

/** Fails the request's nth call: before it reaches the database, or after it has committed. */
async function withFault(request, environment, fault) {
  let calls = 0;
  const DB = through(environment.DB, async (run) => {
    if (++calls !== fault?.call) return run();
    if (fault.mode === "committed") await run().catch(() => {});
    throw new Error(fault.message ?? "D1_ERROR: Network connection lost.");
  });
  const answer = await createApp({ ...environment, DB }).fetch(request);
  const response = new Response(answer.body, answer);
  response.headers.set("x-rig-calls", String(calls));
  return response;
}

/** One request in an isolate of its own, which stops before each database call. */
async function startLane(environment, { url, secrets, ...init }, warmUp) {
  const lane = { waiting: [], answer: undefined };
  let armed = false;
  let wake = () => {};
  const DB = through(environment.DB, (run) => {
    if (!armed) return run();
    return new Promise((resolve) => {
      lane.waiting.push(() => {
        const result = run();
        resolve(result);
        return result.catch(() => {});
      });
      wake();
    });
  });
  const app = createApp({ ...environment, ...secrets, DB });
  // The project's row never changes in a race, and reading it would only multiply the orders.
  if (warmUp) await (await app.fetch(new Request(warmUp))).text();
  armed = true;
  lane.atRest = async () => {
    if (lane.waiting.length > 0 || lane.answer) return;
    await new Promise((resolve) => {
      wake = resolve;
    });
  };
  Promise.resolve(app.fetch(new Request(url, init))).then(async (response) => {
    lane.answer = { status: response.status, body: await response.json() };
    wake();
  });
  await lane.atRest();
  return lane;
}

/** `order` says whose call goes next. Where it names a finished request, or ends, the first goes. */
async function race(environment, { requests, order, warmUp }) {
  const lanes = [];
  for (const request of requests) lanes.push(await startLane(environment, request, warmUp));
  const steps = [];
  for (;;) {
    const ready = [...lanes.keys()].filter((at) => !lanes[at].answer);
    if (ready.length === 0) return { answers: lanes.map(({ answer }) => answer), steps };
    const ran = ready.includes(order[steps.length]) ? order[steps.length] : ready[0];
    steps.push({ ran, ready });
    await lanes[ran].waiting.shift()();
    await lanes[ran].atRest();
  }
}

const apps = new Map();

export default {
  async fetch(request, bindings) {
    const { secrets, fault, counted } = JSON.parse(request.headers.get("x-rig") ?? "{}");
    const environment = { ...bindings, CATCHPROOF_RATE_LIMITS: "off", ...secrets };
    if (new URL(request.url).pathname === "/rig/race")
      return Response.json(await race(environment, await request.json()));
    if (fault || counted) return withFault(request, environment, fault);
    const name = JSON.stringify(secrets ?? {});
    if (!apps.has(name)) apps.set(name, createApp(environment));
    return apps.get(name).fetch(request);
  },
};
