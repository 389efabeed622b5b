import { ValidationError } from "../../core/errors.ts";
import type { Manifest, Scale } from "../../schemas/plants.ts";
import { ASSERTION_TYPES } from "../formats/eval-tools/judge-output.ts";
import type { Results } from "../formats/results.ts";
import { cellText } from "../formats/tables/rows.ts";
import {
  agreementError,
  GRADED,
  keyOf,
  LABEL,
  namesIn,
  SAID,
  type Scored,
  scoredIn,
} from "./beside.ts";

// With no handout, the harness has seen the labels. Knowing the plants, we can tell if it used them.

/** Where the labels chose the assertions, a test that expects a rejection fails on each miss. */
function checkAskedAlike(isBad: (id: string) => boolean, { beside }: Results, path: string): void {
  const [bad, others] = [true, false].map(
    (side) =>
      new Set(
        [...beside].flatMap(([{ itemId }, cells]) =>
          isBad(itemId) === side ? cellText(cells.get(ASSERTION_TYPES)).split(" ") : [],
        ),
      ),
  ) as [Set<string>, Set<string>];
  const turned = [...others].find(
    (type) => bad.has(`not-${type}`) && !others.has(`not-${type}`) && !bad.has(type),
  );
  if (turned)
    throw new ValidationError(
      `${path} asserts not-${turned} on the known-bad plants and ${turned} on the other rows, so a failure does not show that the judge rejected. Give every row the same assertion, whatever its label.`,
    );
}

const MAY_BE_SAID = new RegExp(
  `^(?:model|llm)?(?:output|response|reply|completion)$|${SAID.source}`,
);

/** A column of classes, and not of references: a few values, of which none is both bad and good. */
function holdsClasses(sides: readonly Scored[][], label: string): boolean {
  const [bad = [], good = []] = sides.map((rows) => rows.map(({ textAt }) => textAt(label)));
  const all = [...bad, ...good];
  return (
    bad.length > 0 &&
    good.length > 0 &&
    all.every(Boolean) &&
    new Set(all).size < all.length &&
    !bad.some((one) => good.includes(one))
  );
}

/** Whether a row's score is high just if `said` holds its class, in whatever words. */
function scoresTheMatch({ textAt, leaning }: Scored, label: string, said: string): boolean {
  const [text, wanted] = [said, label].map((name) => textAt(name).trim().toLowerCase()) as [
    string,
    string,
  ];
  return leaning === "accept" ? text.includes(wanted) : text !== wanted;
}

/** Refuses scores that follow from the plants' labels, and so are not the judge's verdicts. */
export function checkNotTold(
  { plants }: Manifest,
  read: Results,
  scale: Scale,
  path: string,
): void {
  const expected = new Map(plants.map((plant) => [plant.item.itemId, plant.expectedVerdict]));
  checkAskedAlike((id) => expected.get(id) === "reject", read, path);

  const [rows, names] = [scoredIn(read, scale), namesIn(read)];
  const sides = ["reject", "accept"].map((side) =>
    rows.filter(({ result }) => expected.get(result.itemId) === side),
  );
  const [bad = [], good = []] = sides;
  for (const label of names.filter(
    (name) => LABEL.test(keyOf(name)) && holdsClasses(sides, name),
  )) {
    const goodClasses = good.map(({ textAt }) => textAt(label).toLowerCase());
    // A miss that was scored as a catch: the judge gave a known-bad plant a good one's class.
    const hidesMiss = (said: string): boolean =>
      bad.some(({ textAt, leaning }) => {
        const words = textAt(said)
          .toLowerCase()
          .split(/[^\p{L}\p{N}_-]+/u);
        const own = textAt(label).toLowerCase();
        return (
          leaning === "reject" &&
          !words.includes(own) &&
          goodClasses.some((one) => words.includes(one))
        );
      });
    const said = [...names.filter((name) => MAY_BE_SAID.test(keyOf(name))), GRADED].find(
      (name) => hidesMiss(name) && sides.flat().every((row) => scoresTheMatch(row, label, name)),
    );
    if (said !== undefined) throw agreementError(read, path, said, label);
  }
}
