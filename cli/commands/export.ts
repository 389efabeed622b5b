import { CatchproofError } from "../../core/errors.ts";
import { shellWord } from "../../report/shell.ts";
import { checkWritable } from "../../runner/files/text.ts";
import { writeExport } from "../../runner/project/export-file.ts";
import {
  type ExportHeader,
  type ExportPage,
  type ExportRows,
  ExportTable,
} from "../../schemas/move.ts";
import { ApiError } from "../../sdk/errors.ts";
import type { Session } from "../../sdk/session.ts";
import { Transport } from "../../sdk/transport.ts";
import { defineCommand, type Ui, UsageError } from "../parsing/command.ts";
import { openSession } from "../project/connect.ts";

async function* documentsOf(
  session: Session,
  header: ExportHeader,
  ui: Ui,
): AsyncGenerator<ExportHeader | ExportRows> {
  yield header;
  for (const table of ExportTable.options) {
    ui.progress(`Exporting ${table}`);
    let after: string | null = "";
    while (after !== null) {
      const { rows, next }: ExportPage = await session.json(
        `/export/rows?table=${table}${after && `&after=${encodeURIComponent(after)}`}`,
      );
      if (rows.length > 0) yield { table, rows };
      after = next;
    }
  }
}

/** Once frozen, a project can go nowhere else, so what would stop the import must stop it now. */
async function checkDestination(destination: Transport, session: Session): Promise<void> {
  const there = await destination
    .json<{ origin: string }>(`/v1/projects/${session.project}`)
    .catch((error) => {
      if (error instanceof ApiError && error.code === "not_found") return null;
      throw error;
    });
  if (there && there.origin !== (await session.logKey()).name) {
    throw new CatchproofError(
      "project_exists",
      `${destination.url} has another project named ${session.project}. Nothing was frozen.`,
    );
  }
}

export default defineCommand({
  usage: "--to URL [--out FILE]",
  description:
    'Begins moving this project to another deployment. It freezes the project here for good, logs the other deployment\'s key as the only one that may carry the log on, and saves everything in a file for "catchproof import". Every run must be closed. It needs an admin key, and can be run again.',
  options: {
    to: {
      type: "string",
      value: "URL",
      required: true,
      help: "The deployment that will import it",
    },
    out: { type: "string", value: "FILE", help: "Default: PROJECT.export.jsonl" },
  },
  examples: ["catchproof export --to https://proof.example.com"],
  async run({ options, ui }) {
    const session = await openSession(ui);
    const file = options.out ?? `${session.project}.export.jsonl`;
    await checkWritable(file);
    const destination = new Transport({ url: options.to });
    const { publicKey: successor } = await destination.json<{ publicKey: string }>(
      "/v1/deployment",
    );
    const source = await session.transport.json<{ publicKey: string }>("/v1/deployment");
    if (source.publicKey === successor) {
      throw new UsageError(
        `--to must be another deployment, with a signing key of its own. ${destination.url} has the key of the project's present one.`,
      );
    }
    await checkDestination(destination, session);
    await session.send(await session.sign("freeze", { successor })).catch((error) => {
      if (!(error instanceof ApiError && error.code === "project_frozen")) throw error;
    });
    const header = await session.json<ExportHeader>("/export");
    if (header.successor !== successor) {
      throw new CatchproofError(
        "project_frozen",
        `${session.project} was already handed to another deployment, and only that one can import it.`,
      );
    }
    await writeExport(file, documentsOf(session, header, ui));
    return {
      json: { project: session.project, file, to: destination.url },
      text: `${session.project} is frozen here: it can be read, and takes no more writes.\nSaved ${file}\n\nNext, with that deployment's CATCHPROOF_ADMIN_TOKEN:\n  catchproof import ${shellWord(file)} --url ${shellWord(destination.url)}`,
    };
  },
});
