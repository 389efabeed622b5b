import { plural } from "../../core/text/format.ts";
import { projectSettings, type Settings } from "../../runner/project/config.ts";
import { Scope } from "../../schemas/receipts.ts";
import { Checkup, type Finding, failed, passed } from "../doctor/checkup.ts";
import { checkDeployment } from "../doctor/deployment.ts";
import { checkMachine } from "../doctor/machine.ts";
import { checkProject } from "../doctor/project.ts";
import { defineCommand, EXIT, type Ui, UsageError } from "../parsing/command.ts";
import { sessionFor } from "../project/connect.ts";

const LABELS = { passed: "ok", warning: "warning", failed: "FAILED" } as const;

async function checkRunner(checkup: Checkup, scopes: Scope[], ui: Ui): Promise<void> {
  await checkMachine(checkup);
  let settings = null as Settings | null;
  await checkup.check("settings", async () => {
    settings = await projectSettings();
    return settings
      ? passed(`The project ${settings.project} at ${settings.url}`)
      : failed(
          'No project is set up here. Run "catchproof init", or set CATCHPROOF_URL and CATCHPROOF_PROJECT.',
        );
  });
  if (settings && (await checkDeployment(checkup, settings.url)))
    await checkProject(checkup, sessionFor(settings, ui), settings, scopes);
}

function conclusion(findings: readonly Finding[]): string {
  const count = (status: Finding["status"]): number =>
    findings.filter((finding) => finding.status === status).length;
  if (count("failed") > 0)
    return `${plural(count("failed"), "check")} failed. Checks that rest on a failed one were not made.`;
  return count("warning") > 0 ? `Ready, with ${plural(count("warning"), "warning")}.` : "Ready.";
}

export default defineCommand({
  usage: "[--url URL | --scope SCOPE]",
  description:
    "Checks this machine, the service, the project's log and your key, and says what to put right. It changes nothing on the service. It exits 1 if a check fails.",
  options: {
    url: { type: "string", value: "URL", help: "Check only this deployment, with no project" },
    scope: {
      type: "strings",
      choices: Scope.options,
      help: "Fail unless the key has this scope, and no other but read; may be repeated",
    },
  },
  examples: ["catchproof doctor", "catchproof doctor --scope submit"],
  async run({ options: { url, scope }, ui }) {
    if (url !== undefined && scope.length > 0)
      throw new UsageError("--url checks no key, so --scope cannot go with it.");
    const checkup = new Checkup();
    await (url === undefined ? checkRunner(checkup, scope, ui) : checkDeployment(checkup, url));

    const { findings } = checkup;
    const ready = findings.every(({ status }) => status !== "failed");
    const lines = findings.map(
      ({ name, status, detail }) => `${LABELS[status].padEnd(9)}${name.padEnd(13)}${detail}`,
    );
    return {
      json: { ready, checks: findings },
      text: [...lines, "", conclusion(findings)].join("\n"),
      exitCode: ready ? EXIT.ok : EXIT.failed,
    };
  },
});
