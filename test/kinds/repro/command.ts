import { newUser } from "../../support/cli.ts";

/** Runs the built `catchproof repro --json` in a repository. */
export const repro = (cwd, args, user = newUser()) =>
  user.run(["repro", "--json", ...args], { cwd });
