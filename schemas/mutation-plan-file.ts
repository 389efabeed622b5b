import * as z from "zod";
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
  [ReplaceEdit.partial({ kind: true }), ...OTHER_EDITS],
  "expected an edit of the kind replace, create, delete or patch",
);

const ShortExpectation = z.discriminatedUnion(
  "kind",
  [
    NamedTests.partial({ kind: true }).extend({ exitCode: z.int().optional() }),
    ...OTHER_EXPECTATIONS,
  ],
  'expected {"failures": [TEST_ID]}, or an expectation of the kind diagnostic, build-rejection, crash or control',
);

const ShortCase = z.strictObject({
  id: ItemId,
  description: z.string().optional().describe("By default, made from the edits."),
  edits: z.array(ShortEdit).default([]).describe("With no `kind`, an edit is a `replace`."),
  ...CaseSettings.shape,
  expect: ShortExpectation.optional().describe(
    "With no `kind`, it is `named-tests`. `catchproof mutate --record` fills it in.",
  ),
});

/** A plan as people write it. Spelling out its defaults gives the MutationPlan that is sealed. */
export const MutationPlanFile = z
  .strictObject({
    $schema: z.string().optional(),
    checker: Checker.optional().describe("The name under which this suite's runs are listed."),
    ...CaseSettings.shape,
    exitCode: z.int().optional().describe("What `test` exits with when tests fail; 1 by default."),
    ...MutationPlan.omit({ cases: true }).shape,
    cases: z.array(ShortCase),
  })
  .meta({ title: "Catchproof mutation plan" });
export type MutationPlanFile = z.infer<typeof MutationPlanFile>;
export type MutationPlanFileInput = z.input<typeof MutationPlanFile>;
