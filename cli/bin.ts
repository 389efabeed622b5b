#!/usr/bin/env node
import { overview, version } from "./parsing/help.ts";

const argv = process.argv.slice(2);
const [first = "--help"] = argv;

if (first === "--version" || first === "-v") {
  console.log(version());
} else if (first === "--help" || first === "-h" || (first === "help" && argv.length === 1)) {
  console.log(overview());
} else {
  const { main } = await import("./main.ts");
  process.exitCode = await main(first === "help" ? [...argv.slice(1), "--help"] : argv);
}
