import { execFileSync } from "node:child_process";
import { alternateTimes, reportRatio } from "./support/measure.mjs";
import { inRepository } from "./support/servers.mjs";

const node = (args) => () => execFileSync(process.execPath, args);
const times = await alternateTimes(
  node([inRepository("dist/cli/bin.js"), "--help"]),
  node(["-e", "0"]),
  { rounds: 31 },
);
reportRatio("catchproof --help, against bare Node", times, { atMost: 2 });
