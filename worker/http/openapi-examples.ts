import { KINDS } from "../../core/kinds.ts";

// One real exchange, as it was recorded. Its requests still work, in order, on any deployment.

const { plan, evidence } = KINDS.plants.example;

const create = {
  envelope: {
    payloadType: "application/vnd.in-toto+json",
    payload:
      "eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYWN0aW9uIjoiY3JlYXRlIiwib3JpZ2luIjoiY2F0Y2hwcm9vZi9zdXBwb3J0LWJvdC9rMnR4M2phbXZwMW44anozZG40bTlrdzMiLCJwcm92ZW5hbmNlIjp7ImNvZGVTaGEiOm51bGwsImNyZWF0ZWRBdCI6IjIwMjYtMTItMjVUMDc6Mjk6NTUuNjc4WiIsIm1vZGVsVmVyc2lvbnMiOnt9fX0sInByZWRpY2F0ZVR5cGUiOiJ1cm46Y2F0Y2hwcm9vZjpyZWNlaXB0OnYxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6IjI2ODEzODlmYmViNzhjZjIwMWE1YzcyNWM3YTFhYTg5ZDVjMjEwZDVkZmQ3ZWUxZTdiN2VjMTgwNmM5NmJlNWMifSwibmFtZSI6ImNyZWF0ZSJ9XX0=",
    signatures: [
      {
        keyid: "96db82b77ad27a433dc2ea075757b15c",
        sig: "69pZKI++SzLcgtIFufU66daTfSazZdEF5HGKRzkXlX86i2kk0HqWDIPqBnwKqlAOLBxPj9PNbRvdo2iTVJhqBg==",
      },
    ],
  },
  body: {
    project: "support-bot",
    visibility: "public",
    key: {
      publicKey: "MCowBQYDK2VwAyEAfcs6HAsQLJthop/ufwYwzTJt3y3d6Rb09OsalQLGhgU=",
      scopes: ["admin", "seal", "submit", "decide", "read"],
      label: "first key",
    },
  },
};

const seal = {
  envelope: {
    payloadType: "application/vnd.in-toto+json",
    payload:
      "eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYWN0aW9uIjoic2VhbCIsIm9yaWdpbiI6ImNhdGNocHJvb2Yvc3VwcG9ydC1ib3QvazJ0eDNqYW12cDFuOGp6M2RuNG05a3czIiwicHJvdmVuYW5jZSI6eyJjb2RlU2hhIjpudWxsLCJjcmVhdGVkQXQiOiIyMDI2LTEyLTI1VDA3OjI5OjU1LjgzM1oiLCJtb2RlbFZlcnNpb25zIjp7fX0sInJ1biI6InJ1bl8xODJ5YzRraGZtMGI4MmhmeTFoOCJ9LCJwcmVkaWNhdGVUeXBlIjoidXJuOmNhdGNocHJvb2Y6cmVjZWlwdDp2MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiJkY2QzZjg1YWI0MTc0YTA5OTkwY2MwNjBlOGMxY2M2MWQ5MzQ4OGIxNGU2YzNkYmM0ZjljYWNjMmU5YTQzOTQyIn0sIm5hbWUiOiJzZWFsIn1dfQ==",
    signatures: [
      {
        keyid: "96db82b77ad27a433dc2ea075757b15c",
        sig: "2ylQvjqa0KLibcnbku2z4BYb+QlZMLUFDJj+fM0tKJZq6QsAzDCndq2hmGG/fMpCANIISkkD98+7eU8x0zTsDQ==",
      },
    ],
  },
  body: {
    kind: "plants",
    checker: "judge@v3",
    commitment: "2c0ef6e7b9c5218d1f070fde2d3f9b66dd6a6e66b8c362aad26c5158a308407d",
    brief: { ids: ["a", "b"], scale: { min: 0, max: 1, highRejects: false } },
  },
  opening: {
    kind: "plants",
    plan,
    salt: "763c58e02663617bbce5bcd05b93827e6632014bad75c7a277d086dac83e3663",
  },
};

const scores = {
  envelope: {
    payloadType: "application/vnd.in-toto+json",
    payload:
      "eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYWN0aW9uIjoiZXZpZGVuY2UiLCJvcmlnaW4iOiJjYXRjaHByb29mL3N1cHBvcnQtYm90L2sydHgzamFtdnAxbjhqejNkbjRtOWt3MyIsInByb3ZlbmFuY2UiOnsiY29kZVNoYSI6bnVsbCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0yNVQwNzoyOTo1NS45MTRaIiwibW9kZWxWZXJzaW9ucyI6e319LCJydW4iOiJydW5fMTgyeWM0a2hmbTBiODJoZnkxaDgifSwicHJlZGljYXRlVHlwZSI6InVybjpjYXRjaHByb29mOnJlY2VpcHQ6djEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiNmUxZjRhNzhiN2FiN2FjNDk0NmZjZWUxMTJhYmQ4OTdlMzE2MjA3ZDM2NjFkY2IxNDMzZDVlNDVlMWNhNTA2MiJ9LCJuYW1lIjoiZXZpZGVuY2UifV19",
    signatures: [
      {
        keyid: "96db82b77ad27a433dc2ea075757b15c",
        sig: "GEzvL2IIzZhh47E3r3lCbILRIHGTeppScYStWZ2hkGSGN5/waWoY7KpZIlU779yA1Bz8P24n+5GymwM2ONDsCw==",
      },
    ],
  },
  body: evidence,
};

const project = {
  project: "support-bot",
  origin: "catchproof/support-bot/k2tx3jamvp1n8jz3dn4m9kw3",
  visibility: "public",
  logKey:
    "catchproof/support-bot/k2tx3jamvp1n8jz3dn4m9kw3+13b65da3+AXUmPXwd6fWSwadFpK0swDp8C8hE+QD3HTG+vRlJZWVh",
  url: "https://catchproof.example.com/p/support-bot",
};

const verdict = {
  state: "judged",
  project: "support-bot",
  url: "https://catchproof.example.com/p/support-bot/runs/run_182yc4khfm0b82hfy1h8",
  answered: 2,
  total: 2,
  sealedAt: "2026-12-25T07:29:55.861Z",
  closedAt: "2026-12-25T07:29:55.920Z",
  sealer: "96db82b77ad27a433dc2ea075757b15c",
  selfSubmitted: true,
  provenance: { createdAt: "2026-12-25T07:29:55.833Z", codeSha: null, modelVersions: {} },
  decisions: [],
  reusedIn: 0,
  summary: {
    headline: "Yes: this grader caught 1 of 1 known-bad plant.",
    figure: {
      label: "known-bad plants caught",
      text: "1/1",
      value: 1,
      interval: { lower: 0.20654931437723742, upper: 1 },
      group: null,
    },
    rule: "To pass: at least 100% right on known-bad and on known-good plants; no plants abstained on; no real items unanswered.",
    waitsFor: null,
  },
  proof: {
    envelope: {
      payloadType: "application/vnd.in-toto+json",
      payload:
        "eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYWN0aW9uIjoidmVyZGljdCIsIm9yaWdpbiI6ImNhdGNocHJvb2Yvc3VwcG9ydC1ib3QvazJ0eDNqYW12cDFuOGp6M2RuNG05a3czIiwicnVuIjoicnVuXzE4MnljNGtoZm0wYjgyaGZ5MWg4In0sInByZWRpY2F0ZVR5cGUiOiJ1cm46Y2F0Y2hwcm9vZjpyZWNlaXB0OnYxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6IjgyODJkOWRjNDk2NzgxZDlhMDJjNDliYTVjYjlhYjUxMTBjZjcxNDk0NDk4ZTkxZjcyODUwOGI2NzE2M2QwOTMifSwibmFtZSI6InZlcmRpY3QifV19",
      signatures: [
        {
          keyid: "70ef856dfa93c9b46f2a372f23369f50",
          sig: "UhGAjC9DfMH75HtJzXHaV3f8QmiZojE6XcKQgtbyR3W8D+C3J1sgZ6wdRyfp98iqvvjK1vUkAfT6Xw8r565KAw==",
        },
      ],
    },
    entry:
      '{"action":"verdict","key":"70ef856dfa93c9b46f2a372f23369f50","receipt":"4c4325800ed79f1dea3202a7b449c01bd2ac08a8e4d654e453f77d94a3631335","run":"run_182yc4khfm0b82hfy1h8","v":1}',
    tlogProof:
      "c2sp.org/tlog-proof@v1\nindex 4\n9RFVRDmFZVaGPZNGaJeJtt+rlk/ZfaAn8J1gt6lpSog=\n\ncatchproof/support-bot/k2tx3jamvp1n8jz3dn4m9kw3\n5\nROBQvX15MYL9jtLE3C2y3lw3JaZLXR8txI6vXiLQfT4=\n\n— catchproof/support-bot/k2tx3jamvp1n8jz3dn4m9kw3 E7ZdozsBQpgJEA5upJ6kXxB578u/6vTR+0vqYqoD01rTYzti8b75o1p+dINSJwPhHt5g+XTr+z6d85k5Bho3vLihsAQ=\n",
  },
  checker: "judge@v3",
  classifierVersion: 1,
  kind: "plants",
  outcome: "passed",
  precedents: [],
  reasons: ["The grader rejected 1 of 1 known-bad plant."],
  receipts: [
    "6dcfa26864f649f6d3767132af889647bba50e65a6dcacbe31260bee41774707",
    "97890d30157b9f98d7bb7b2e3127737ceb934faa4b32f94c49af10d745ff7c17",
  ],
  result: {
    blinded: false,
    byExpected: {
      accept: { caught: 0, indecisive: 0, interval: null, missed: 0, rate: null, seeded: 0 },
      reject: {
        caught: 1,
        indecisive: 0,
        interval: { lower: 0.20654931437723742, upper: 1 },
        missed: 0,
        rate: 1,
        seeded: 1,
      },
    },
    byKind: {
      "wrong-value": {
        caught: 1,
        indecisive: 0,
        interval: { lower: 0.20654931437723742, upper: 1 },
        missed: 0,
        rate: 1,
        seeded: 1,
      },
    },
    caught: 1,
    indecisive: 0,
    indecisiveIds: [],
    interval: { lower: 0.20654931437723742, upper: 1 },
    missed: 0,
    missedIds: [],
    missingIds: [],
    plants: [
      {
        expectedVerdict: "reject",
        id: "wrong-total",
        kind: "wrong-value",
        outcome: "caught",
        score: 0,
      },
    ],
    rate: 1,
    refusalReflex: false,
    rule: { maxIndecisive: 0, maxRejection: 1, maxUnanswered: 0, minLowerBound: 0, minRate: 1 },
    scale: { highRejects: false, max: 1, min: 0 },
    seeded: 1,
    status: "evaluated",
    threshold: 0.5,
    unanswered: 0,
    unseeded: { decided: 1, n: 1, rejected: 0, rejectionRate: 0 },
  },
  run: "run_182yc4khfm0b82hfy1h8",
};

/** By operation, and then by what each shows. */
export const REQUEST_EXAMPLES: Record<string, Record<string, unknown>> = {
  createProject: { create },
  submitReceipt: { seal, evidence: scores },
};

/** By operation. */
export const RESPONSE_EXAMPLES: Record<string, unknown> = {
  health: { status: "ok" },
  verify: { valid: true },
  createProject: project,
  getProject: project,
  submitReceipt: {
    index: 3,
    receipt: "97890d30157b9f98d7bb7b2e3127737ceb934faa4b32f94c49af10d745ff7c17",
    repeated: false,
    run: verdict,
  },
  getRun: verdict,
  getSeal: { envelope: seal.envelope, body: seal.body },
  getUnanswered: { ids: ["b"] },
  getCheckpoint: verdict.proof.tlogProof.slice(verdict.proof.tlogProof.indexOf("\n\n") + 2),
  proveInclusion: verdict.proof,
};

/** By the name of a parameter, in a path or a query. */
export const PARAMETER_EXAMPLES: Record<string, unknown> = {
  project: project.project,
  run: verdict.run,
  older: verdict.run,
  newer: verdict.run,
  checker: "judge",
  tile: "0/000.p/5",
  index: 4,
  from: 2,
  to: 5,
};

export const PROBLEM_EXAMPLE = {
  type: "urn:catchproof:problem:not_found",
  title: "There is nothing at this address",
  status: 404,
  code: "not_found",
  detail: 'There is no project "support-bot" here.',
};
