import type { Brief } from "../../schemas/common.ts";
import { LIMITS } from "../../schemas/limits.ts";
import { limitExceeded, refuse } from "../errors.ts";
import { validate } from "../json/validate.ts";
import type { Protocol } from "../kinds/kind.ts";
import { quote } from "../text/format.ts";

/** A run's public brief, ready to check evidence against. */
export class OpenBrief {
  readonly brief: Brief;
  readonly #protocol: Protocol<unknown, unknown>;
  readonly #positions = new Map<string, number>();

  constructor(protocol: Protocol<unknown, unknown>, brief: unknown) {
    this.#protocol = protocol;
    this.brief = validate(protocol.brief, brief, "brief");
    const { ids } = this.brief;
    if (ids.length === 0) refuse(`A run needs at least one ${protocol.unit}.`);
    if (ids.length > LIMITS.itemsPerRun)
      throw limitExceeded("itemsPerRun", `The ${protocol.unit} count`);
    for (const [position, id] of ids.entries()) {
      if (this.#positions.set(id, position).size === position)
        refuse(`The brief lists ${quote(id)} twice.`, "repeated_id");
    }
  }

  /** Parses a part of the evidence, and gives the positions in `ids` that it answers. */
  admit(part: unknown): { evidence: unknown; positions: number[] } {
    const { unit } = this.#protocol;
    const evidence = validate(this.#protocol.evidence, part, "evidence");
    const positions = new Set<number>();
    for (const id of this.#protocol.answeredBy(evidence, this.brief)) {
      const position = this.#positions.get(id);
      if (position === undefined)
        refuse(`This run has no ${unit} with the id ${quote(id)}.`, "foreign_id");
      if (positions.size === positions.add(position).size)
        refuse(`The ${unit} ${quote(id)} is answered twice.`, "repeated_id");
    }
    return { evidence, positions: [...positions] };
  }
}
