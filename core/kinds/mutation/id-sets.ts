type Ids = readonly string[];

/**
 * Set questions about lists of test ids. Thousands of cases may share one long list, so answers
 * about the lists named at the start are remembered.
 */
export class IdSets {
  readonly #shared: Map<Ids, { members?: Set<string>; outside: Map<Ids, Ids> }>;

  constructor(shared: readonly Ids[] = []) {
    this.#shared = new Map(shared.map((ids) => [ids, { outside: new Map() }]));
  }

  #members(ids: Ids): Set<string> {
    const known = this.#shared.get(ids);
    if (!known) return new Set(ids);
    known.members ??= new Set(ids);
    return known.members;
  }

  count(ids: Ids): number {
    return this.#members(ids).size;
  }

  /** The first id of `ids` that `other` lacks, and at most one more. */
  someOutside(ids: Ids, other: Ids): Ids {
    if (ids.length === 0) return ids;
    const remembered = this.#shared.has(other) ? this.#shared.get(ids)?.outside : undefined;
    const known = remembered?.get(other);
    if (known) return known;
    const members = this.#members(other);
    const found: string[] = [];
    for (const id of this.#members(ids)) if (!members.has(id) && found.push(id) === 2) break;
    remembered?.set(other, found);
    return found;
  }

  covers(ids: Ids, wanted: Ids): boolean {
    return this.someOutside(wanted, ids).length === 0;
  }

  equal(a: Ids, b: Ids): boolean {
    return this.covers(a, b) && this.covers(b, a);
  }

  /** The first id of `few` that `many` has too, and at most one more. */
  common(few: Ids, many: Ids): Ids {
    const members = this.#members(many);
    return few.filter((id) => members.has(id)).slice(0, 2);
  }

  overlap(a: Ids, b: Ids): boolean {
    const [fewer, more] = a.length < b.length ? [a, b] : [b, a];
    if (fewer.length === 0) return false;
    const members = this.#members(more);
    return fewer.some((id) => members.has(id));
  }
}
