import { expect, it, vi } from "vitest";
import {
  namesSet,
  placeOf,
  requestStep,
  rewriteStep,
  scriptStep,
  settingsStep,
} from "../../../runner/adaptation/step-names.ts";

it.each([
  ["about:blank", "https://preview.example/a", "/a"],
  ["https://preview.example/", "/a", "/a"],
  ["https://preview.example/", "https://preview.example/a", "/a"],
  ["https://preview.example/", "https://old.example/a", "/a on another host"],
])("names the way from %s to %s as %s", (from, to, name) => {
  expect(placeOf(to, from).join(" ")).toBe(name);
});

it.each([
  ["chat", "crash", false],
  [{ tour: "off" }, { tour: "off", legacy: "1" }, false],
  [
    { at: 1, token: "a1b2c3", name: "Some Name" },
    { at: 2, token: "9z8y7x", name: "Other Name" },
    true,
  ],
])("takes the arguments %j and %j for the same: %s", (one, other, same) => {
  const steps = (given) => [
    scriptStep("f", {}, [], [given]),
    namesSet("setItem", "mode", given).join(),
    rewriteStep("addInitScript", ["f", given]),
    namesSet("addCookies", [{ name: "user", value: given }]).join(),
  ];
  expect(steps(one).map((step, at) => step === steps(other)[at])).toEqual(Array(4).fill(same));
});

it("names a browser's unusual settings, and no header's value", () => {
  const settings = {
    viewport: { width: 9, height: 6 },
    locale: "en-US",
    javaScriptEnabled: false,
    hasTouch: false,
  };
  expect(settingsStep({ ...settings, extraHTTPHeaders: { token: "secret" } })).toMatch(
    /^the settings viewport 9 6, javaScriptEnabled false, header token [\da-f]{8}$/,
  );
});

it("tells requests apart by their bodies' members and switches, and not by values", () => {
  const bodies = [
    { to: "a", old: false },
    '{"to":"b","old":false}',
    { to: "a", old: true },
    { to: "a" },
  ];
  const steps = bodies.map((data) => requestStep([{ method: "POST", data }], "/seed"));
  expect(steps.map((step) => steps.indexOf(step))).toEqual([0, 0, 2, 3]);
});

it.each([
  ["baseURL", "http://a/app/", "http://a/legacy/"],
  ["httpCredentials", { username: "editor" }, { username: "admin" }],
  ["extraHTTPHeaders", { role: "editor" }, { role: "admin" }],
  ["storageState", { cookies: [] }, { cookies: [{ name: "legacy" }] }],
  ["args", [], ["--disable-web-security"]],
])("notices another %s", (name, one, other) => {
  expect(settingsStep({ [name]: one })).not.toBe(settingsStep({ [name]: other }));
});

it.each(["form", "params"])("notices a switch in a request's %s", (name) => {
  expect(requestStep([{ [name]: { old: true } }], "/")).not.toBe(requestStep([{}], "/"));
});

it("passes over a flag that only suits the machine", () => {
  expect(settingsStep({ args: ["--no-sandbox"] })).toBe(settingsStep({}));
});

it("keeps no digest of a word that may be secret", () => {
  const stepsWith = (word) => [
    namesSet("addCookies", [{ name: "session", value: word }]),
    settingsStep({
      extraHTTPHeaders: { "x-api-key": word },
      storageState: { cookies: [{ name: "sid", value: word }] },
    }),
    scriptStep("f", {}, [], [{ password: word }]),
  ];
  expect(stepsWith("letmein")).toEqual(stepsWith("other"));
  vi.stubEnv("APP_PASSWORD", "letmein");
  expect(scriptStep("f", {}, [], ["letmein"])).toBe(scriptStep("f", {}, [], ["A token"]));
});

it("takes a script's argument that holds itself", () => {
  const given = { self: null };
  given.self = given;
  expect(scriptStep("f", {}, [], [given])).toMatch(/^the script with/);
});

it.each([
  ["legacy-subscription-settings.html", true],
  ["LegacySubscriptionSettings.aspx", true],
  ["anciens-réglages", true],
  ["設定", true],
  ["VkStGXRq_ZwjdHiyB-myT", false],
  ["V1StGXR8_Z5jdHi6B-myT", false],
  ["some words", false],
  ["a@example.com", false],
])("tells whether %j in an address is a name", (part, isName) => {
  expect(placeOf(`/${part}`, "about:blank")).toEqual([isName ? `/${part}` : "/*"]);
});
