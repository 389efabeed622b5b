import { listOf } from "./workloads.mjs";

// One small shop in two languages. A change rewrites its shipping and discount rules, with tests
// that miss a boundary, a branch, a cap and a side effect. Ten other modules are left alone.

const others = (files) => Object.fromEntries(listOf(10, files).flat());
const vitest = (module, names, checks) =>
  `import { expect, it } from "vitest";\nimport { ${names} } from "../src/${module}.js";\n${checks
    .map(([got, want], at) => `it("${module} ${at}", () => expect(${got}).toEqual(${want}));\n`)
    .join("")}`;

export const javaScriptShop = {
  before: {
    ".gitignore": "node_modules\nreports\n.stryker-tmp\n",
    "package.json": JSON.stringify({ type: "module", scripts: { test: "vitest run" } }),
    "src/shipping.js": "export function shipping(total, country) {\n  return 5;\n}\n",
    "src/discount.js": "export function discount(total, code, used) {\n  return 0;\n}\n",
    ...others((n) => [
      [`src/rule${n}.js`, `export const rule = (total) => total * ${n};\n`],
      [
        `test/rule${n}.test.js`,
        vitest(
          `rule${n}`,
          "rule",
          listOf(20, (at) => [`rule(${at})`, at * n]),
        ),
      ],
    ]),
  },
  after: {
    "src/shipping.js": `export function shipping(total, country) {
  if (total >= 50 && country === "NL") return 0;
  if (country === "BE" || country === "LU") return 7;
  return total < 10 ? 9 : 5;
}
`,
    "src/discount.js": `export function discount(total, code, used) {
  if (!code.startsWith("SAVE") || used.includes(code)) return 0;
  used.push(code);
  const amount = total / 10 + 1;
  return Math.min(amount, 20);
}
`,
    "test/shipping.test.js": vitest("shipping", "shipping", [
      ['shipping(60, "NL")', 0],
      ['shipping(60, "DE")', 5],
      ['shipping(20, "BE")', 7],
      ['shipping(10, "NL")', 5],
      ['shipping(9, "NL")', 9],
    ]),
    "test/discount.test.js": vitest("discount", "discount", [
      ['discount(100, "SAVE1", [])', 11],
      ['discount(100, "OTHER", [])', 0],
      ['discount(100, "SAVE1", ["SAVE1"])', 0],
    ]),
  },
};

const rustTests = (checks) =>
  `\n#[cfg(test)]\nmod tests {\n    use super::*;\n${checks
    .map(([got, want], at) => `    #[test]\n    fn case_${at}() { assert_eq!(${got}, ${want}); }\n`)
    .join("")}}\n`;
const SHIPPING = "pub fn shipping(total: u32, country: &str) -> u32 {\n";
const DISCOUNT = "pub fn discount(total: u32, code: &str, used: &mut Vec<String>) -> u32 {\n";

export const rustShop = {
  before: {
    ".gitignore": "target\nmutants.out*\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": ["shipping", "discount", ...listOf(10, (n) => `rule${n}`)]
      .map((name) => `pub mod ${name};\n`)
      .join(""),
    "src/shipping.rs": `${SHIPPING}    5\n}\n`,
    "src/discount.rs": `${DISCOUNT}    0\n}\n`,
    ...others((n) => [
      [
        `src/rule${n}.rs`,
        `pub fn rule(total: u32) -> u32 { total * ${n} }\n${rustTests(listOf(20, (at) => [`rule(${at})`, at * n]))}`,
      ],
    ]),
  },
  after: {
    "src/shipping.rs": `${SHIPPING}    if total >= 50 && country == "NL" { return 0; }
    if country == "BE" || country == "LU" { return 7; }
    if total < 10 { 9 } else { 5 }
}
${rustTests([
  ['shipping(60, "NL")', 0],
  ['shipping(60, "DE")', 5],
  ['shipping(20, "BE")', 7],
  ['shipping(10, "NL")', 5],
  ['shipping(9, "NL")', 9],
])}`,
    "src/discount.rs": `${DISCOUNT}    if !code.starts_with("SAVE") || used.contains(&code.to_string()) { return 0; }
    used.push(code.to_string());
    let amount = total / 10 + 1;
    amount.min(20)
}
${rustTests([
  ['discount(100, "SAVE1", &mut vec![])', 11],
  ['discount(100, "OTHER", &mut vec![])', 0],
  ['discount(100, "SAVE1", &mut vec!["SAVE1".into()])', 0],
])}`,
  },
};
