import { describe, expect, it } from "vitest";
import { shipping } from "../src/shipping.js";

describe("shipping", () => {
  it("is charged on a small order", () => expect(shipping(10)).toBe(5));
  it("is free on a large order", () => expect(shipping(80)).toBe(0));
});
