import type { CaseEvidence, IdList, MutationEvidence } from "../../../schemas/mutation.ts";
import { ValidationError } from "../../errors.ts";

export type WireEvidence = MutationEvidence["cases"][number]["evidence"];

/** A list that is no longer than this reads better in place than through a reference. */
const INLINE_CHARACTERS = 160;

/** Collects long lists of test ids, each once. */
export class IdTable {
  readonly lists: string[][] = [];
  /** The JSON length of `lists`. */
  characters = 0;
  readonly #byIdentity = new WeakMap<string[], number>();
  readonly #byContent = new Map<string, number>();
  readonly #inlineCharacters: number;

  constructor(inlineCharacters = INLINE_CHARACTERS) {
    this.#inlineCharacters = inlineCharacters;
  }

  refer(ids: string[]): IdList {
    const seen = this.#byIdentity.get(ids);
    if (seen !== undefined) return seen;
    const content = JSON.stringify(ids);
    if (content.length <= this.#inlineCharacters) return ids;
    let position = this.#byContent.get(content);
    if (position === undefined) {
      position = this.lists.push(ids) - 1;
      this.#byContent.set(content, position);
      this.characters += content.length;
    }
    this.#byIdentity.set(ids, position);
    return position;
  }
}

export function lookUp(ids: IdList, lists: readonly string[][] = []): string[] {
  const found = typeof ids === "number" ? lists[ids] : ids;
  if (found) return found;
  throw new ValidationError(`A case refers to idLists[${ids}], which does not exist.`);
}

/** Rewrites every list of test ids in a case's evidence. */
export function mapIdLists(evidence: WireEvidence, map: (ids: IdList) => string[]): CaseEvidence;
export function mapIdLists(evidence: WireEvidence, map: (ids: IdList) => IdList): WireEvidence;
export function mapIdLists(evidence: WireEvidence, map: (ids: IdList) => IdList): WireEvidence {
  const mapStage = ({ selection, replay, ...stage }: WireEvidence["stages"][number]) => ({
    ...stage,
    selection: selection && mapMembers(selection, map),
    replay: replay && { ...replay, failures: map(replay.failures) },
  });
  return {
    ...evidence,
    baseline: mapMembers(evidence.baseline, map),
    stages: evidence.stages.map(mapStage),
    ...(evidence.repeat && { repeat: evidence.repeat.map(mapStage) }),
  };
}

/** Lists of test ids are the members whose names end in `Ids`. */
function mapMembers<Holder extends object>(holder: Holder, map: (ids: IdList) => IdList): Holder {
  const mapped = { ...holder } as Record<string, unknown>;
  for (const name in mapped) {
    if (name.endsWith("Ids") && mapped[name] !== undefined)
      mapped[name] = map(mapped[name] as IdList);
  }
  return mapped as Holder;
}

/** The same evidence with each long list written once. */
export function compactEvidence({ cases, failures, idLists }: MutationEvidence): MutationEvidence {
  const table = new IdTable();
  const refer = (ids: IdList): IdList => table.refer(lookUp(ids, idLists));
  const compacted = cases.map(({ id, evidence }) => ({
    id,
    evidence: mapIdLists(evidence, refer),
  }));
  return { cases: compacted, failures, idLists: table.lists };
}
