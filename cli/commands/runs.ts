import { checkerName } from "../../core/runs/judge.ts";
import { formatCount } from "../../core/text/format.ts";
import { formatTime } from "../../report/cells.ts";
import type { Cell } from "../../report/document.ts";
import { shellWord } from "../../report/shell.ts";
import { describeRecord } from "../../report/standing.ts";
import { KindName } from "../../schemas/common.ts";
import {
  type CheckerStatus,
  FiledStanding,
  type ListedRun,
  PAGE_SIZE,
  RunQuery,
} from "../../schemas/lists.ts";
import { listsApi } from "../../sdk/lists.ts";
import { align } from "../output/terminal.ts";
import { defineCommand, UsageError } from "../parsing/command.ts";
import { openSession } from "../project/connect.ts";

const figureOf = ({ summary, answered, total }: ListedRun): string =>
  summary
    ? `${summary.figure.text} ${summary.figure.label}`
    : `${formatCount(answered)} of ${formatCount(total)} answered`;

const runRow = (run: ListedRun, ranked: boolean): Cell[] => [
  run.run,
  run.waiting ? `${run.standing}, waiting` : run.standing,
  run.checker,
  ranked ? `${figureOf(run)} (${run.summary?.figure.group})` : figureOf(run),
  run.branch ?? "",
  formatTime(run.sealedAt),
];

const checkerRow = ({ checker, latest, record }: CheckerStatus): Cell[] => [
  checker,
  latest?.standing ?? "no verdict",
  latest ? figureOf(latest) : "",
  describeRecord(record),
];

function listText(columns: string[], rows: Cell[][], next: string | null, none: string): string {
  if (rows.length === 0) return none;
  const more = next ? ["", `For the next page, add: --cursor ${shellWord(next)}`] : [];
  return [...align([columns, ...rows], ""), ...more].join("\n");
}

export default defineCommand({
  usage: "[options]",
  description: "Lists the project's runs, newest first, or its checkers.",
  options: {
    kind: {
      type: "string",
      value: "KIND",
      choices: KindName.options,
      help: `One of ${KindName.options.join(", ")}`,
    },
    checker: {
      type: "string",
      value: "NAME",
      help: "Only this checker, or NAME@VERSION for one version",
    },
    branch: { type: "string", value: "NAME", help: "Only runs sealed on this branch" },
    outcome: {
      type: "string",
      value: "OUTCOME",
      choices: FiledStanding.options,
      help: `One of ${FiledStanding.options.join(", ")}`,
    },
    waiting: { type: "boolean", help: "Only runs that wait for a person's decision" },
    order: {
      type: "string",
      choices: RunQuery.shape.order.def.innerType.options,
      help: "figure, with --kind: highest first, within each group of comparable figures",
    },
    checkers: { type: "boolean", help: "List checkers instead, each with its latest verdict" },
    limit: {
      type: "integer",
      value: "N",
      min: 1,
      max: PAGE_SIZE.most,
      help: `How many to list. Default: ${PAGE_SIZE.usual}`,
    },
    cursor: { type: "string", value: "CURSOR", help: "Carry on from an earlier page" },
  },
  examples: [
    "catchproof runs --checker my-grader --outcome failed",
    "catchproof runs --kind repro --order figure",
  ],
  async run({ options, ui }) {
    const { checkers, limit, cursor, ...filter } = options;
    const filtered = Object.values(filter).some(Boolean);
    if (checkers && filtered) throw new UsageError("--checkers takes only --limit and --cursor.");
    if (filter.order === "figure" && !filter.kind)
      throw new UsageError("Figures compare only within one kind, so --order figure needs --kind.");
    const lists = listsApi(await openSession(ui));
    const none = filtered || cursor ? "No run matches." : "This project has no runs yet.";
    if (checkers) {
      const page = await lists.listCheckers({ limit, cursor });
      const columns = ["Checker", "Latest", "Figure", "All runs"];
      return {
        json: page,
        text: listText(columns, page.checkers.map(checkerRow), page.next, none),
      };
    }
    const checker = filter.checker && checkerName(filter.checker);
    const version = (checker && filter.checker?.slice(checker.length + 1)) || undefined;
    const page = await lists.listRuns({ ...filter, checker, version, limit, cursor });
    const rows = page.runs.map((run) => runRow(run, filter.order === "figure"));
    return {
      json: page,
      text: listText(
        ["Run", "Outcome", "Checker", "Figure", "Branch", "Sealed"],
        rows,
        page.next,
        none,
      ),
    };
  },
});
