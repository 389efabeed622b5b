import * as z from "zod/mini";
import { described, named } from "./annotate.ts";
import { LIMITS } from "./limits.ts";

export const Sha256 = z
  .string()
  .check(z.regex(/^[0-9a-f]{64}$/, "expected 64 lower-case hex digits"));

export const ProjectName = z
  .string()
  .check(
    z.regex(/^[a-z0-9][a-z0-9_-]{0,62}$/, "expected up to 63 lower-case letters, digits, - and _"),
  );

export const RunId = z
  .string()
  .check(
    z.regex(/^run_[a-z0-9]{16,40}$/, "expected run_ and 16 to 40 lower-case letters or digits"),
  );

/** `NAME` or `NAME@VERSION`. Versions of one name share a history. */
export const Checker = z
  .string()
  .check(
    z.maxLength(200),
    z.regex(
      /^(?!\.\.?(?:@|$))[^\p{Cc}\s](?:[^\p{Cc}]*[^\p{Cc}\s@])?$/u,
      "expected NAME or NAME@VERSION, with no control character and no space at either end",
    ),
  );

const encoder = new TextEncoder();

/** A UTF-16 unit takes at most three bytes, so short ids need no encoding. */
export const fitsItemId = (id: string): boolean =>
  id.length * 3 <= LIMITS.itemIdBytes || encoder.encode(id).length <= LIMITS.itemIdBytes;

export const Doubted = described(
  z.optional(z.literal(true)),
  "The runner saw a sign, though no proof, that the judge broke and left a placeholder.",
);

/** Names one thing that a run asks about: an item, a case, a cell. */
export const ItemId = z
  .string()
  .check(
    z.minLength(1),
    z.refine(fitsItemId, `longer than the limit itemIdBytes (${LIMITS.itemIdBytes})`),
  );

export const KindName = z.enum(["plants", "mutation", "repro", "adaptation", "campaign"]);
export type KindName = z.infer<typeof KindName>;

export const Outcome = z.enum(["passed", "failed", "inconclusive", "measured"]);
export type Outcome = z.infer<typeof Outcome>;

export const Standing = described(
  z.enum([
    ...Outcome.options,
    "unfinished",
    "withdrawn",
    "erased",
    "unsupported",
    "partial",
    "moved",
  ]),
  "Whether a verdict counts. It is the outcome, unless the run is unfinished or withdrawn, or is a pass that was erased, rests on a lost baseline (unsupported), covers part of its plan or is shown by a copy that its project has left (moved).",
);
export type Standing = z.infer<typeof Standing>;

export const Interval = z.object({ lower: z.number(), upper: z.number() });
export type Interval = z.infer<typeof Interval>;

/** What a runner must know, stated in the open. A kind may add fields, such as the scale. */
export const Brief = z.looseObject({ ids: z.array(ItemId) });
export type Brief = { ids: string[] };

/** A verdict in a few words, for the top of a page and for lists, trends and badges. */
export const Summary = named(
  "Summary",
  z.object({
    headline: described(z.string(), "One sentence that answers the run's question."),
    figure: z.object({
      label: described(z.string(), "What is measured, such as `bad plants caught`."),
      text: described(z.string(), "The figure as a badge shows it, such as `18/20`."),
      value: described(z.nullable(z.number()), "The figure for a trend; null if not measured."),
      interval: z.nullable(Interval),
      group: described(z.nullable(z.string()), "Figures compare only within one group."),
    }),
    rule: described(z.string(), "What it takes to pass, in plain words."),
    waitsFor: described(z.nullable(z.string()), "What a person still has to decide, if anything."),
  }),
);
export type Summary = z.infer<typeof Summary>;
