export const human = { kind: "human", author: "qa-lead" };
export const derived = { kind: "agent-from-implementation" };

export const claim = (id, provenance = human) => ({ id, statement: `${id} holds.`, provenance });

export const intent = () => ({
  claims: [claim("granted"), claim("ends")],
  actions: ["share", "revoke"].map((id) => ({ id, permittedSurfaces: ["ui", "keyboard"] })),
});

export const plan = () => ({
  ...intent(),
  hypotheses: [],
  baseline: { ...intent(), surface: "toolbar", verdicts: { granted: "PASS", ends: "PASS" } },
});

export const evidence = () => ({
  actor: "healer",
  surface: "toolbar",
  steps: [{ action: "share", locators: ["#share"] }],
  actions: ["share", "revoke"].map((id) => ({
    id,
    surfaceUsed: "ui",
    postcondition: "met",
    afforded: true,
    observer: "store",
  })),
  verdicts: ["granted", "ends"].map((id) => ({ claim: id, verdict: "PASS", observer: "store" })),
});
