import { explain } from "../output/explain.ts";

export interface Finding {
  name: string;
  status: "passed" | "warning" | "failed";
  detail: string;
}

export type Result = Omit<Finding, "name">;

export const passed = (detail: string): Result => ({ status: "passed", detail });
export const warning = (detail: string): Result => ({ status: "warning", detail });
export const failed = (detail: string): Result => ({ status: "failed", detail });

/** Collects findings. A check that throws has failed, for the reason that it threw. */
export class Checkup {
  readonly findings: Finding[] = [];

  /** False if the check failed, so that those which rest on it can be left out. */
  async check(name: string, look: () => Result | Promise<Result>): Promise<boolean> {
    let result: Result;
    try {
      result = await look();
    } catch (error) {
      result = failed((await explain(error, ["doctor"])).message.replaceAll("\n", " "));
    }
    this.findings.push({ name, ...result });
    return result.status !== "failed";
  }
}
