import * as z from "zod/mini";
import { described } from "./annotate.ts";
import { Checker, ItemId } from "./common.ts";
import {
  CaseSettings,
  MutationPlan,
  NamedTests,
  OTHER_EDITS,
  OTHER_EXPECTATIONS,
  ReplaceEdit,
} from "./mutation.ts";

const ShortEdit = z.discriminatedUnion(
  "kind",
  [z.partial(ReplaceEdit, { kind: true }), ...OTHER_EDITS],
  "expected an edit of the kind replace, create, delete or patch",
);

const ShortExpectation = z.discriminatedUnion(
  "kind",
  [
    z.extend(z.partial(NamedTests, { kind: true }), { exitCode: z.optional(z.int()) }),
    ...OTHER_EXPECTATIONS,
  ],
  'expected {"failures": [TEST_ID]}, or an expectation of the kind any-test, diagnostic, build-rejection, crash or control',
);

const ShortCase = z.strictObject({
  id: ItemId,
  description: described(z.optional(z.string()), "By default, made from the edits."),
  edits: described(z._default(z.array(ShortEdit), []), "With no `kind`, an edit is a `replace`."),
  ...CaseSettings.shape,
  expect: described(
    z.optional(ShortExpectation),
    "With no `kind`, it is `named-tests`. `catchproof mutate --record` fills it in.",
  ),
});

/** A plan as people write it. Spelling out its defaults gives the MutationPlan that is sealed. */
export const MutationPlanFile = z
  .strictObject({
    $schema: z.optional(z.string()),
    checker: described(z.optional(Checker), "The name under which this suite's runs are listed."),
    ...CaseSettings.shape,
    exitCode: described(
      z.optional(z.int()),
      "What `test` exits with when tests fail; 1 by default.",
    ),
    ...z.omit(MutationPlan, { cases: true, sources: true, change: true }).shape,
    cases: z.array(ShortCase),
  })
  .register(z.globalRegistry, { title: "Catchproof mutation plan" });
export type MutationPlanFile = z.infer<typeof MutationPlanFile>;
export type MutationPlanFileInput = z.input<typeof MutationPlanFile>;
