import { plural } from "../../core/text/format.ts";
import { adminToken, CONFIG_FILE } from "../../runner/project/config.ts";
import { readExport } from "../../runner/project/export-file.ts";
import type { Project } from "../../schemas/api.ts";
import { Transport } from "../../sdk/transport.ts";
import { defineCommand } from "../parsing/command.ts";

export default defineCommand({
  usage: "FILE --url URL",
  description:
    'Finishes a move: loads what "catchproof export" saved into the deployment that it names. Keys, run ids, bundles and pinned log keys all keep working. It needs that deployment\'s CATCHPROOF_ADMIN_TOKEN, and can be run again if it is interrupted.',
  args: ["FILE"],
  options: {
    url: { type: "string", value: "URL", required: true, help: "The deployment to import into" },
  },
  async run({ args: [file], options, ui }) {
    const transport = new Transport({ url: options.url });
    const token = adminToken();
    const send = <Answer>(step: string, body: unknown): Promise<Answer> =>
      transport.json(`/v1/admin/import/${step}`, { body: JSON.stringify(body), token });
    const { header, pages } = await readExport(file);
    await send("begin", header);
    let rows = 0;
    for await (const page of pages) {
      await send("rows", { project: header.project, ...page });
      rows += page.rows.length;
      ui.progress(`Imported ${plural(rows, "row")}`);
    }
    const project = await send<Project>("finish", header);
    return {
      json: project,
      text: `Imported ${project.project}: ${project.url}\n\nIn ${CONFIG_FILE}, set "url" to ${transport.url} and leave "logKey" as it is.\nThen check the move: catchproof audit`,
    };
  },
});
