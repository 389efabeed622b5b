import { KINDS } from "../../core/kinds/index.ts";

// One real exchange, as it was recorded. Its receipts still work, in order, on any deployment.

const { plan, evidence } = KINDS.plants.example;

const create = {
  envelope: {
    payloadType: "application/vnd.in-toto+json",
    payload:
      "eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYWN0aW9uIjoiY3JlYXRlIiwib3JpZ2luIjoiY2F0Y2hwcm9vZi9zdXBwb3J0LWJvdC96MXA0anhlejh3bTluNWR4YWQyNGp0czMiLCJwcm92ZW5hbmNlIjp7ImNvZGVTaGEiOm51bGwsImNyZWF0ZWRBdCI6IjIwMjYtMTItMjVUMDc6NDI6MzcuODc2WiIsIm1vZGVsVmVyc2lvbnMiOnt9fX0sInByZWRpY2F0ZVR5cGUiOiJ1cm46Y2F0Y2hwcm9vZjpyZWNlaXB0OnYxIiwic3ViamVjdCI6W3siZGlnZXN0Ijp7InNoYTI1NiI6IjUyMmFjOWVkMDhjMGRiZTlkNWI0Zjc4MmE2NGY4YTUwNTE3ZTA3ZjVhNjI5YWNlMGViMmEwNzU3ZmZlYmUyYmYifSwibmFtZSI6ImNyZWF0ZSJ9XX0=",
    signatures: [
      {
        keyid: "a23a96cf2ff1740cf37fd128573552a5",
        sig: "xS8QyMTALRiI4cSkpEKfAVF0XfWXQtFKIWd1Gbf/mLbTFGP8ZFqUtQyLnyLP8idGv8mcu11L0LTzOgcFxObuAA==",
      },
    ],
  },
  body: {
    project: "support-bot",
    visibility: "public",
    key: {
      publicKey: "MCowBQYDK2VwAyEA9mXu7uEhvjoBgHRgrmvEPrO6SotGGEx0Bb0z05aEtYk=",
      scopes: ["admin", "seal", "submit", "decide", "read"],
      label: "first key",
    },
  },
};

const seal = {
  envelope: {
    payloadType: "application/vnd.in-toto+json",
    payload:
      "eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYWN0aW9uIjoic2VhbCIsIm9yaWdpbiI6ImNhdGNocHJvb2Yvc3VwcG9ydC1ib3QvejFwNGp4ZXo4d205bjVkeGFkMjRqdHMzIiwicHJvdmVuYW5jZSI6eyJjb2RlU2hhIjpudWxsLCJjcmVhdGVkQXQiOiIyMDI2LTEyLTI1VDA3OjQyOjM3Ljk2NFoiLCJtb2RlbFZlcnNpb25zIjp7fX0sInJ1biI6InJ1bl90ZzhlNWFobXJnZmdnam40ajI3MyJ9LCJwcmVkaWNhdGVUeXBlIjoidXJuOmNhdGNocHJvb2Y6cmVjZWlwdDp2MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiI3NGQ2NjA3OWI1NWRkMmM1NjkxNjY0MTFiYjI5MjAxYTcxODE2ZDdiYTg1ZGI5MTdhNzdjNThhZTI2NDUyNGJjIn0sIm5hbWUiOiJzZWFsIn1dfQ==",
    signatures: [
      {
        keyid: "a23a96cf2ff1740cf37fd128573552a5",
        sig: "pHejWzu6jaRSsnVNGptOb69UiD+55GLq+l3+cPnxtkigFv7faMHn51EfufIHqCab4Cij+XaiJ+eLhJA+18ZSCA==",
      },
    ],
  },
  body: {
    kind: "plants",
    checker: "judge@v3",
    commitment: "deed7c7e9c52f60dedd53ffb60b0cd47fad5b6e246eb5155791c98d90daaafb1",
    brief: { ids: ["a", "b"], scale: { min: 0, max: 1, highRejects: false } },
  },
  opening: {
    kind: "plants",
    plan,
    salt: "0a0456ae7abe35c565f898bbe11ab4a8e1adc165d7d31b9c214abffe07e3b364",
  },
};

const scores = {
  envelope: {
    payloadType: "application/vnd.in-toto+json",
    payload:
      "eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYWN0aW9uIjoiZXZpZGVuY2UiLCJvcmlnaW4iOiJjYXRjaHByb29mL3N1cHBvcnQtYm90L3oxcDRqeGV6OHdtOW41ZHhhZDI0anRzMyIsInByb3ZlbmFuY2UiOnsiY29kZVNoYSI6bnVsbCwiY3JlYXRlZEF0IjoiMjAyNi0xMi0yNVQwNzo0MjozOC4wMDJaIiwibW9kZWxWZXJzaW9ucyI6e319LCJydW4iOiJydW5fdGc4ZTVhaG1yZ2ZnZ2puNGoyNzMifSwicHJlZGljYXRlVHlwZSI6InVybjpjYXRjaHByb29mOnJlY2VpcHQ6djEiLCJzdWJqZWN0IjpbeyJkaWdlc3QiOnsic2hhMjU2IjoiNmUxZjRhNzhiN2FiN2FjNDk0NmZjZWUxMTJhYmQ4OTdlMzE2MjA3ZDM2NjFkY2IxNDMzZDVlNDVlMWNhNTA2MiJ9LCJuYW1lIjoiZXZpZGVuY2UifV19",
    signatures: [
      {
        keyid: "a23a96cf2ff1740cf37fd128573552a5",
        sig: "+k3FOeSO6JvQtRS9uTU7f64/qWe7jrMXGnB43xK+oXDYzqgk/A0B+1hoXpgIQAzAPuj1xPdwenuCwH7X6eUmCQ==",
      },
    ],
  },
  body: evidence,
};

const project = {
  project: "support-bot",
  origin: "catchproof/support-bot/z1p4jxez8wm9n5dxad24jts3",
  visibility: "public",
  defaultBranch: null,
  logKey:
    "catchproof/support-bot/z1p4jxez8wm9n5dxad24jts3+af53ecbf+AVrxrRaBOMmK9boCMH0q98mia/dvfW4XL5iJbaGQv85g",
  url: "https://catchproof.example.com/p/support-bot",
};

const verdict = {
  state: "judged",
  project: "support-bot",
  url: "https://catchproof.example.com/p/support-bot/runs/run_tg8e5ahmrgfggjn4j273",
  answered: 2,
  total: 2,
  sealedAt: "2026-12-25T07:42:37.986Z",
  closedAt: "2026-12-25T07:42:38.010Z",
  sealer: "a23a96cf2ff1740cf37fd128573552a5",
  selfSubmitted: true,
  provenance: { createdAt: "2026-12-25T07:42:37.964Z", codeSha: null, modelVersions: {} },
  decisions: [],
  standing: "passed",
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
        "eyJfdHlwZSI6Imh0dHBzOi8vaW4tdG90by5pby9TdGF0ZW1lbnQvdjEiLCJwcmVkaWNhdGUiOnsiYWN0aW9uIjoidmVyZGljdCIsIm9yaWdpbiI6ImNhdGNocHJvb2Yvc3VwcG9ydC1ib3QvejFwNGp4ZXo4d205bjVkeGFkMjRqdHMzIiwib3V0Y29tZSI6InBhc3NlZCIsInJ1biI6InJ1bl90ZzhlNWFobXJnZmdnam40ajI3MyJ9LCJwcmVkaWNhdGVUeXBlIjoidXJuOmNhdGNocHJvb2Y6cmVjZWlwdDp2MSIsInN1YmplY3QiOlt7ImRpZ2VzdCI6eyJzaGEyNTYiOiI1MTExNTkyOTBiNjYzZDM3MjE5YzI5ODIzNzQ2ZmMzNjg2NDE3OTI3MzgxNzZlOTcwMThkZjI4MWM0NjNiYTViIn0sIm5hbWUiOiJ2ZXJkaWN0In1dfQ==",
      signatures: [
        {
          keyid: "a6756cf3f7fa57b030586a4e21046b65",
          sig: "uU9qYl1zCEGTZqTBHlm+sRUxbE9fmnSjrp0lHOfZZuT7TUyrzPY9DVKtDq20Eud0KCLVm184K9EkcROnaNSNDA==",
        },
      ],
    },
    entry:
      '{"action":"verdict","key":"a6756cf3f7fa57b030586a4e21046b65","receipt":"0a506e6924995f32f06421769da3a6ec95d4017276872e2e1764d35ec6245a10","run":"run_tg8e5ahmrgfggjn4j273","v":1}',
    tlogProof:
      "c2sp.org/tlog-proof@v1\nindex 4\nwjzwbOsoe6y89McMXEezFB/Yp1ihboTj5wF1RgbqLjo=\n\ncatchproof/support-bot/z1p4jxez8wm9n5dxad24jts3\n5\nuCWYa2FsMj2vIAHpazmzwomqncWUoHTbigA3IprYz+Q=\n\n— catchproof/support-bot/z1p4jxez8wm9n5dxad24jts3 r1Psv5eJ1BTPOTmGBdP2vmD1cE/FMNUiOlxUGqlv1qTN6gtUXKL5wwuws+vo2y2AtIyHCMDCLBAMlufIu9NeLyYz4A4=\n",
  },
  checker: "judge@v3",
  classifierVersion: 1,
  kind: "plants",
  outcome: "passed",
  precedents: [],
  reasons: ["The grader rejected 1 of 1 known-bad plant."],
  receipts: [
    "ebd685033fd52337f40967d78c671dd2b0fd3c64266f50bdfe7d484569df4298",
    "12b9e6467862b85a675789f8289ac5f3cfc18fb8dacd3ccfa6a7351e52e263f8",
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
  run: "run_tg8e5ahmrgfggjn4j273",
};

const exportHeader = {
  format: "catchproof.export/v1",
  project: "support-bot",
  origin: "catchproof/support-bot/z1p4jxez8wm9n5dxad24jts3",
  visibility: "public",
  successor: "MCowBQYDK2VwAyEAi8ZsXbGdJINcx5h8menDeiqMrrVrqbteHnMbw4Ge2oQ=",
  checkpoint:
    "catchproof/support-bot/z1p4jxez8wm9n5dxad24jts3\n7\n+WSD7SzfClNrcFFqSTy4yXit2RZAec2ny8F8/s8IEkU=\n\n— catchproof/support-bot/z1p4jxez8wm9n5dxad24jts3 r1Psvw31t+230Y5BW6/pbOYOARtyY05ggbuDd/KgllJ5vnemcHGHlWg4Nm6nbB8V/K3Jv4Z/3GilF6NXD98W+KrlBwE=\n",
};

const exportRows = {
  table: "keys",
  rows: [
    {
      id: "a23a96cf2ff1740cf37fd128573552a5",
      publicKey: "MCowBQYDK2VwAyEA9mXu7uEhvjoBgHRgrmvEPrO6SotGGEx0Bb0z05aEtYk=",
      scopes: '["admin","seal","submit","decide","read"]',
      label: "first key",
      addedAt: 0,
      revokedAt: null,
    },
  ],
};

/** By operation, and then by what each shows. */
export const REQUEST_EXAMPLES: Record<string, Record<string, unknown>> = {
  createProject: { create },
  submitReceipt: { seal, evidence: scores },
  createGrant: {
    job: {
      project: project.project,
      token: "HEADER.CLAIMS.SIGNATURE",
      publicKey: exportRows.rows[0]?.publicKey,
    },
  },
  beginImport: { header: exportHeader },
  importRows: { keys: { project: project.project, ...exportRows } },
  finishImport: { header: exportHeader },
};

/** By operation. */
export const RESPONSE_EXAMPLES: Record<string, unknown> = {
  health: { status: "ok" },
  verify: { valid: true },
  createProject: project,
  getProject: project,
  submitReceipt: {
    index: 3,
    receipt: "12b9e6467862b85a675789f8289ac5f3cfc18fb8dacd3ccfa6a7351e52e263f8",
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
  table: exportRows.table,
  index: 4,
  from: 2,
  to: 5,
};

export const PROBLEM_EXAMPLE = {
  type: "urn:catchproof:problem:not_found",
  title: "There is nothing at this address",
  status: 404,
  code: "not_found",
  detail: "The log has no such tile.",
};
