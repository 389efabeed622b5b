import { and, eq, sql } from "drizzle-orm";
import { validate } from "../../core/json/validate.ts";
import { BODIES } from "../../schemas/receipts.ts";
import { settle } from "../runs/settle.ts";
import { orm, prepared } from "../store/database.ts";
import { deleteReports } from "../store/reports.ts";
import { isRun, markBaselineLost, type RunPlace } from "../store/runs.ts";
import { bodies, type RunRow, runs } from "../store/schema.ts";
import type { Handler } from "./handler.ts";

const deleteBodies = prepared<RunPlace & { seal: string; erasure: string }>()(
  ({ project, run, seal, erasure }) =>
    orm
      .delete(bodies)
      .where(
        and(
          eq(bodies.project, project),
          eq(bodies.run, run),
          sql`${bodies.digest} NOT IN (${seal}, ${erasure})`,
        ),
      ),
);

/** The outcome and the figure stay, so that erasing a run cannot improve a checker's record. */
const blankRun = prepared<RunPlace>()((place) =>
  orm
    .update(runs)
    .set({
      erased: 1,
      waiting: 0,
      decisions: "[]",
      summary: sql`json_set(${runs.summary}, '$.headline', 'Erased: an admin removed this run''s contents.', '$.rule', 'Its rule was erased with it.', '$.waitsFor', NULL)`,
    })
    .where(isRun(place)),
);

/** A verdict quotes its plan and evidence, so they go together. The seal was always public. */
export const erase: Handler = {
  identity: ({ run }) => `erase:${run}`,
  async effects({ project, submission, receipt, run }) {
    validate(BODIES.erase, submission.body, "body");
    const { id, sealDigest } = run as RunRow;
    if (run?.state === "closed") await settle(project, run);
    const place = { project: project.name, run: id };
    return {
      after: [
        deleteBodies({ ...place, seal: sealDigest, erasure: receipt.bodyDigest }),
        blankRun(place),
        markBaselineLost(place),
        deleteReports(place),
      ],
    };
  },
};
