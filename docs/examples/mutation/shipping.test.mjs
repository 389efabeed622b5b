import assert from "node:assert/strict";
import { test } from "node:test";
import { shipping } from "./shipping.mjs";

test("small orders pay", () => assert.equal(shipping(1000), 499));
test("shipping is free from 50.00", () => assert.equal(shipping(5000), 0));
test("express costs 10.00 more", () => assert.equal(shipping(9000, true), 1000));
test("a negative order is refused", () => assert.throws(() => shipping(-1), RangeError));
