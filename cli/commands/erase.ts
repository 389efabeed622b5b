import { existsSync } from "node:fs";
import { nameSome, plural, quote } from "../../core/text/format.ts";
import { cellText } from "../../runner/formats/tables/rows.ts";
import { secretsPath } from "../../runner/project/home.ts";
import type { Client } from "../../sdk/client.ts";
import { defineCommand } from "../parsing/command.ts";
import { connect, runIdOf } from "../project/connect.ts";

/** What was signed in the open, and so can never be erased. */
async function permanentText(client: Client, run: string): Promise<string[]> {
  const { checker, brief } = await client.brief(run);
  // In a private project, an admin key may lack the scope read.
  const { steps = [] } = await client.history(run).catch(() => ({ steps: undefined }));
  const stated = steps.flatMap(({ provenance }) => {
    const { createdAt: _, modelVersions = {}, ...rest } = provenance ?? {};
    const models = Object.entries(modelVersions).map((pair) => ["model", pair.join("=")]);
    return [...Object.entries(rest), ...models]
      .filter(([, value]) => value)
      .map(([name, value]) => `${name} ${quote(String(value), 400)}`);
  });
  const { ids, ...rest } = brief;
  return [
    `the checker's name, ${quote(checker, 200)}`,
    `the seal's ${plural(ids.length, "id")}: ${nameSome(ids)}`,
    ...Object.entries(rest).flatMap(([name, value]) => {
      const texts = [value].flat().map(cellText);
      return texts.length > 0 ? `the seal's ${name}: ${nameSome(texts)}` : [];
    }),
    `the provenance of each receipt${stated.length > 0 ? `: ${[...new Set(stated)].join(", ")}` : ""}`,
    "the outcome, the figure, and your reason",
  ];
}

export default defineCommand({
  usage: "RUN --reason TEXT",
  description:
    "Erases a judged run's plan, evidence, verdict text and decisions, for good, and names every place that still holds some of its text. The log stays whole and records the erasure. A failure still counts against its checker, and a pass no longer counts for it. It needs an admin key.",
  args: ["RUN"],
  options: {
    reason: {
      type: "string",
      value: "TEXT",
      required: true,
      help: "It is logged for ever, so do not repeat the secret",
    },
    "with-copies": {
      type: "boolean",
      help: "Also erase the runs that hold a copy of this one, as their baseline",
    },
  },
  examples: ['catchproof erase RUN --reason "a test printed a credential"'],
  async run({ args, options, ui }) {
    const run = runIdOf(args[0]);
    const client = await connect(ui);
    const { receipt, copies: found = [] } = await client.erase(run, options.reason);
    const alsoErased = options["with-copies"] ? found : [];
    const copies = new Set(found);
    for (const copy of alsoErased) {
      await client.close(copy, { reason: options.reason });
      for (const next of (await client.erase(copy, options.reason)).copies ?? []) copies.add(next);
      copies.delete(copy);
    }
    const permanent = await permanentText(client, run);
    const files = [run, ...alsoErased].map(secretsPath).filter(existsSync);
    const list = (title: string, items: string[]): string[] =>
      items.length > 0 ? [[title, ...items.map((item) => `  - ${item}`)].join("\n")] : [];
    const [copiesTitle, offer] =
      alsoErased.length > 0
        ? ["These runs hold copies of those, which may repeat the text:", "Erase each that does."]
        : [
            "These runs still hold a copy of it, as their baseline:",
            `To erase them too: catchproof erase ${run} --with-copies --reason TEXT`,
          ];
    return {
      json: { run, erased: true, receipt, alsoErased, copies: [...copies], permanent, files },
      text: [
        `Erased the contents of ${[run, ...alsoErased].join(", ")}.`,
        ...list(copiesTitle, [...copies]).map((text) => `${text}\n${offer}`),
        ...list("This is signed into the log, and can never be erased:", permanent),
        ...list("This machine still has its plan in:", files),
        "Other runs made from the same files hold the same text, and so may saved bundles, reports and database backups. Replace the secret too.",
      ].join("\n\n"),
    };
  },
});
