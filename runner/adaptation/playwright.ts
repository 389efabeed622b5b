import { test as base, type TestInfo } from "@playwright/test";
import { ValidationError } from "../../core/errors.ts";
import { type Declare, start } from "./declared-test.ts";
import { adoptLocatorHandlers, betweenActors } from "./intercept.ts";
import { type Pause, recordContext, recordDetours, recordWrites } from "./locators.ts";
import { settingsStep } from "./step-names.ts";

export type { Act, Declare, Expectations } from "./declared-test.ts";

/** A promise, so that a declaration which was not awaited, or was refused, still fails its test. */
type Declared = {
  started?: ReturnType<typeof start>;
  setUp?: Pause;
  beforePage?: Pause;
  earlyWrites: Pause;
};

async function report({ started }: Declared, info: TestInfo): Promise<void> {
  if (!started) return;
  const { finish, errors } = await started;
  const { verdict, advice } = await finish();
  const { outcome, summary, reasons, result } = verdict;
  await info.attach("catchproof", {
    body: JSON.stringify(verdict, null, 2),
    contentType: "application/json",
  });
  info.annotations.push({
    type: "catchproof",
    description: `${summary.headline} ${advice}`.trim(),
  });
  if (outcome === "passed") return;
  const gaveUp = (result?.steps ?? []).flatMap(({ action, error }) =>
    error ? `"${action}" stopped with: ${error}` : [],
  );
  const message = [summary.headline, ...reasons, ...gaveUp, advice].join("\n").trim();
  // Playwright shows the line of the test at which the cause arose.
  throw new Error(message, { cause: errors[0] });
}

/**
 * Playwright's `test`, with the fixture `catchproof`. The verdict is attached to the test, which
 * fails unless that verdict passed.
 */
export const test = base.extend<{
  catchproof: Declare;
  _catchproofVerdict: Declared;
  /** Playwright's own. Naming each option would fail in a version that lacks one. */
  _combinedContextOptions: Record<string, unknown>;
}>({
  // Automatic, so that it is torn down last and knows of errors in every other fixture.
  _catchproofVerdict: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
    async ({}, use, info) => {
      const declared: Declared = { earlyWrites: await recordWrites() };
      await use(declared);
      await declared.earlyWrites();
      await report(declared, info);
    },
    { auto: true },
  ],
  async context({ context, _catchproofVerdict: declared }, use) {
    declared.beforePage = await recordContext(context);
    await use(context);
    await declared.beforePage();
  },
  async page({ page, _catchproofVerdict: declared }, use) {
    await declared.beforePage?.();
    await declared.earlyWrites();
    adoptLocatorHandlers(page);
    // Hooks run before `catchproof` is asked for, and it may be asked for through another fixture.
    declared.setUp = await recordDetours(page);
    await use(page);
    await declared.setUp();
  },
  async catchproof(
    { page, _catchproofVerdict: declared, _combinedContextOptions, launchOptions },
    use,
    info,
  ) {
    const early = [...(await declared.earlyWrites()), ...((await declared.beforePage?.()) ?? [])];
    // A test may have replaced `page` altogether.
    const onPage = declared.setUp ?? (await recordDetours(page));
    // A wider window or a lifted security policy can get round a broken page.
    const settings = settingsStep({ ..._combinedContextOptions, args: launchOptions.args });
    const setUp: Pause = async () => [...early, ...(await onPage()), settings];
    await use(async (expectations) => {
      if (declared.started)
        throw new ValidationError("A test declares its actions and claims once.");
      declared.started = betweenActors(() => start(expectations, page, setUp, info));
      const { act } = await declared.started;
      return (action, actor) => betweenActors(() => act(action as never, actor));
    });
    await setUp();
    // A declaration that was refused is reported with the verdict.
    await declared.started?.then(
      ({ lookBack }) => betweenActors(lookBack),
      () => {},
    );
    if (!declared.started && info.status === "passed")
      throw new ValidationError("The test ended before it declared its actions and claims.");
  },
});
