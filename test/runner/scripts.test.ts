import { expect, it } from "vitest";
import { effectOf } from "../../runner/adaptation/scripts.ts";

it.each([
  ["(one) => one.id", "reads"],
  ["(one) => one.scrollIntoView()", "reads"],
  [
    '() => { const all = document.querySelectorAll("[role=button]"); return all.length >= 1; }',
    "reads",
  ],
  ["(one) => one.click()", "acts"],
  ['() => fetch("/revoke", { method: "POST" })', "acts"],
  ["() => [...document.forms].map((form) => ({ method: form.method })).filter(Boolean)", "reads"],
  ['() => document.querySelectorAll("#error").forEach(window.dismiss)', "unknown"],
  ["() => revoke()", "unknown"],
  ["() => { analytics = {}; }", "unknown"],
  ["(one) => one.remove()", "unknown"],
  ['(one) => one.classList.toggle("hidden")', "unknown"],
  ['() => app["revoke"]()', "unknown"],
  ["() => delete localStorage.beta", "unknown"],
])("takes the script %s as one that %s", (script, effect) => {
  expect(effectOf(script)).toBe(effect);
});
