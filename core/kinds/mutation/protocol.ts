import { MutationBrief, MutationEvidence, MutationPlan } from "../../../schemas/mutation.ts";
import { digestOf } from "../../crypto/hash.ts";
import { ValidationError } from "../../errors.ts";
import type { Protocol } from "../kind.ts";
import { IdTable, lookUp, mapIdLists } from "./id-lists.ts";
import { checkAffected, selectionOf } from "./selection.ts";

/** Of cases alone. Their lists come on top, or a long list would be sent again with every case. */
const CASE_CHARACTERS = 1_000_000;
/** Three bytes to a character at worst, so that a part still fits a request. */
const LIST_CHARACTERS = 3_000_000;
/** Nobody reads a part, so even a short list is worth a reference. */
const INLINE_CHARACTERS = 16;

function split({ cases, failures, idLists }: MutationEvidence): MutationEvidence[] {
  const parts: MutationEvidence[] = [];
  let table = new IdTable(INLINE_CHARACTERS);
  // Failures go first, since the run closes with its last case.
  let part: MutationEvidence = { cases: [], failures, idLists: table.lists };
  let characters = 0;
  // In one order, so that sending a shuffled copy again is a repeat and not a conflict.
  for (const { id, evidence } of cases.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    if (characters > CASE_CHARACTERS || table.characters > LIST_CHARACTERS) {
      parts.push(part);
      table = new IdTable(INLINE_CHARACTERS);
      part = { cases: [], failures: [], idLists: table.lists };
      characters = 0;
    }
    const entry = {
      id,
      evidence: mapIdLists(evidence, (ids) => table.refer(lookUp(ids, idLists))),
    };
    part.cases.push(entry);
    characters += JSON.stringify(entry).length;
  }
  return [...parts, part];
}

export const mutationProtocol: Protocol<MutationPlan, MutationEvidence, MutationBrief> = {
  name: "mutation",
  unit: "case",
  plan: MutationPlan,
  evidence: MutationEvidence,
  brief: MutationBrief,

  async briefOf(plan) {
    const { sources } = plan;
    return {
      ids: selectionOf(plan),
      planSha256: await digestOf(plan),
      ...(sources && { sources }),
    };
  },

  answeredBy({ cases, failures, idLists }, brief) {
    if (cases.length + failures.length === 0) {
      throw new ValidationError("The evidence holds no case and no failure.");
    }
    if (failures.length > 0) checkAffected(failures, new Set(brief.ids));
    for (const { evidence } of cases) mapIdLists(evidence, (ids) => lookUp(ids, idLists));
    return cases.map(({ id }) => id);
  },

  split,
};
