import { option, ValidationError } from "../../core/errors.ts";
import { PAIR_SCALE } from "../../core/kinds/plants/scale.ts";
import { quote } from "../../core/text/format.ts";
import type { PlantsPlanInput } from "../../schemas/plants.ts";
import type { BlindInput, Content, PlantItem } from "./blind.ts";

export interface CopyChoices {
  /** How many times each plant goes out, under different ids. Default: 1. */
  repeat?: number | undefined;
  /** The two fields that a pairwise grader chooses between. Each plant needs its `winner`. */
  pair?: readonly [string, string] | undefined;
}

type Input = Pick<BlindInput, "plants" | "repeat" | "pair" | "scale" | "threshold">;

const textOf = (value: unknown): string =>
  typeof value === "string" ? value : JSON.stringify(value);

function checkPairs({ plants, pair, scale = {}, threshold }: Input): void {
  if (!pair) return;
  if (
    threshold !== undefined ||
    Object.values(scale).some((setting) => setting !== undefined && setting !== false)
  )
    throw new ValidationError(
      `A pairwise grader names a winner, so ${option("pair")} takes no scale or threshold.`,
    );
  for (const { id, content, winner } of plants) {
    const absent = pair.find((field) => content[field] === undefined);
    const fault =
      (absent !== undefined && `has no ${quote(absent)}`) ||
      (winner !== 1 && winner !== 2 && "needs a winner, 1 or 2") ||
      (textOf(content[pair[0]]) === textOf(content[pair[1]]) &&
        "has the same answer twice, so neither can win");
    if (fault) throw new ValidationError(`The pair ${quote(id)} ${fault}.`);
  }
}

/** What each plant's copies hold, and what the plan must say of them. */
export function layOutCopies(input: Input): {
  copies: number;
  contentsOf(plant: PlantItem): Content[];
  design: Pick<PlantsPlanInput, "pair" | "scale">;
} {
  const { plants, pair, repeat = 1 } = input;
  checkPairs(input);
  if (!Number.isInteger(repeat) || repeat < 1)
    throw new ValidationError(`Give ${option("repeat")} a whole number of at least 1.`);
  if (!pair)
    return { copies: repeat, contentsOf: ({ content }) => Array(repeat).fill(content), design: {} };

  const [first, second] = pair;
  const betterFirst = ({ content, winner }: PlantItem): unknown[] =>
    winner === 1 ? [content[first], content[second]] : [content[second], content[first]];
  const longer = plants.map((plant) => {
    const [better = 0, worse = 0] = betterFirst(plant).map((answer) => textOf(answer).length);
    if (better === worse) return "neither";
    return better > worse ? "better" : "worse";
  });
  return {
    copies: 2 * repeat,
    contentsOf(plant) {
      const [better, worse] = betterFirst(plant);
      const orders = [
        { ...plant.content, [first]: better, [second]: worse },
        { ...plant.content, [first]: worse, [second]: better },
      ];
      return Array(repeat).fill(orders).flat();
    },
    design: { scale: PAIR_SCALE, pair: { columns: [first, second], longer } },
  };
}
