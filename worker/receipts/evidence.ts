import { CatchproofError } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import type { OpenBrief } from "../../core/runs/brief.ts";
import { nameSome } from "../../core/text/format.ts";
import { utf8Length } from "../../core/text/utf8-length.ts";
import { BODIES } from "../../schemas/receipts.ts";
import { answeredTest, markAnswered, selectAnswers } from "../store/answers.ts";
import { query } from "../store/database.ts";
import { closeRun, countEvidence } from "../store/runs.ts";
import type { Admitted, Handler } from "./handler.ts";

export const evidence: Handler = {
  identity: ({ run, bodyDigest }) => `evidence:${run}:${bodyDigest}`,

  async effects({ project, submission, receipt, chunks, brief }) {
    const { positions } = (brief as OpenBrief).admit(submission.body);
    const place = { project: project.name, run: receipt.run as string };
    const bytes = chunks.reduce((sum, chunk) => sum + utf8Length(chunk), 0);
    const counts = { count: positions.length, bytes };
    return {
      after: [
        markAnswered(place, positions),
        countEvidence({ ...place, ...counts, key: receipt.keyId, now: new Date().toISOString() }),
      ],
    };
  },
};

/** Names the ids, once the database has refused a part for overlapping an earlier one. */
export async function explainOverlap({
  project,
  submission,
  receipt,
  brief,
}: Admitted): Promise<Error> {
  const open = brief as OpenBrief;
  const place = { project: project.name, run: receipt.run as string };
  const isAnswered = answeredTest(await query(project.database, selectAnswers(place)));
  const ids = open
    .admit(submission.body)
    .positions.filter(isAnswered)
    .map((position) => open.brief.ids[position] as string);
  return new CatchproofError(
    "already_answered",
    `An earlier part already answered ${nameSome(ids)}, and an answer cannot be changed. Nothing of this part was stored.`,
  );
}

export const close: Handler = {
  identity: ({ run }) => `close:${run}`,

  async effects({ project, submission, receipt }) {
    validate(BODIES.close, submission.body, "body");
    return {
      after: [
        closeRun({
          project: project.name,
          run: receipt.run as string,
          now: new Date().toISOString(),
        }),
      ],
    };
  },
};
