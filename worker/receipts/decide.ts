import { limitExceeded } from "../../core/errors.ts";
import { validate } from "../../core/json/validate.ts";
import { admitDisclosure, isDisclosure } from "../../core/kinds/disclosures.ts";
import { KINDS } from "../../core/kinds/index.ts";
import { admitDecision, isWithdrawal } from "../../core/runs/decisions.ts";
import { utf8Length } from "../../core/text/utf8-length.ts";
import type { LoggedDecision } from "../../schemas/api.ts";
import { LIMITS } from "../../schemas/limits.ts";
import { BODIES, Withdrawal } from "../../schemas/receipts.ts";
import { RunRecords } from "../runs/records.ts";
import { settle } from "../runs/settle.ts";
import { endWaitsForBaseline } from "../store/baselines.ts";
import { recordDisclosure } from "../store/reuse.ts";
import { markBaselineLost, recordDecision } from "../store/runs.ts";
import type { RunRow } from "../store/schema.ts";
import type { Handler } from "./handler.ts";

export const decide: Handler = {
  // By statement and not by body, since going back to an earlier decision is a new one.
  identity: ({ digest }) => `decide:${digest}`,

  async effects({ project, submission, receipt, run }) {
    const { id, kind, checkerName } = run as RunRow;
    if (run?.state === "closed") await settle(project, run);
    const decision = validate(BODIES.decide, submission.body, "body");
    let topic: string | undefined;
    let endsWait = true;
    let disclosed: string[] = [];
    if (isWithdrawal(decision)) {
      validate(Withdrawal, decision, "body");
    } else if (isDisclosure(decision)) {
      // They all go into the run's own row, which every page of it reads.
      const bytes = utf8Length(`${run?.decisions}${JSON.stringify(decision)}`);
      if (bytes > 2 * LIMITS.disclosureBytes)
        throw limitExceeded("disclosureBytes", "With the earlier ones, the disclosure");
      const { plan, result } = await (await RunRecords.load(project, id)).asJudged();
      disclosed = await admitDisclosure(KINDS[kind], submission.body, plan, result);
    } else {
      // A judged run never changes, so this earlier read cannot be overtaken.
      const records = await RunRecords.load(project, id);
      const submitters = records.entries
        .filter(({ action }) => action === "evidence")
        .map(({ keyId }) => keyId);
      const about = await records.asJudged();
      ({ topic } = await admitDecision(KINDS[kind], decision, receipt.keyId, about, submitters));
      endsWait = KINDS[kind].decisions?.endsWait(decision, about.result) ?? true;
    }
    const logged: LoggedDecision = {
      decision,
      key: receipt.keyId,
      at: receipt.provenance?.createdAt as string,
      receipt: receipt.digest,
    };
    const values = {
      decision: JSON.stringify(logged),
      withdraws: Number(isWithdrawal(decision)),
      endsWait: Number(endsWait),
    };
    const place = { project: project.name, run: id };
    const lost = isWithdrawal(decision) ? [markBaselineLost(place)] : [];
    const isBaseline = topic && topic === KINDS[kind].decisions?.baselineTopic(checkerName);
    const superseded = isBaseline
      ? [endWaitsForBaseline({ project: project.name, checkerName })]
      : [];
    return {
      topic,
      after: [
        recordDecision({ ...place, ...values }),
        ...lost,
        ...superseded,
        ...recordDisclosure(place, disclosed),
      ],
    };
  },
};
