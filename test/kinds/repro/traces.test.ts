import { describe, expect, test } from "vitest";
import { describeFailure } from "../../../runner/formats/test-reports/failure-kind.ts";
import { readFailure } from "../../../runner/repro/results.ts";

const files = new Set([
  "src/cart.js",
  "src/my api.js",
  "test/bug.js",
  "shop/cart.py",
  "test_bug.py",
  "app/src/main/java/com/shop/Cart.java",
  "app/src/test/java/com/shop/CartTest.java",
  "a/com/shop/Twice.java",
  "b/com/shop/Twice.java",
]);

function read(given, format = "junit", prefix = "") {
  const { type, message, frames } = readFailure(describeFailure("t", given), format, {
    root: "/w x",
    prefix,
    files,
  });
  return [type, message, ...frames.map(({ path, line }) => `${path}:${line}`)];
}

describe("JavaScript", () => {
  test("V8: paths, URLs and async frames; not libraries, Node itself or a cause", () => {
    const trace = `TypeError: no items
    at Array.reduce (<anonymous>)
    at sum (file:///w%20x/src/cart.js:2:29)
    at wrap (/w x/node_modules/lib/index.js:1:1)
    at other (/elsewhere/src/cart.js:7:1)
    at async /w x/src/my api.js:5:3
    at Object.<anonymous> (/w x/test/bug.js:4:19)
    at Test.run (node:internal/test_runner/test:796:25) {
  [cause]: RangeError: inner
      at deep (/w x/src/cart.js:9:1)`;
    expect(read({ trace })).toEqual([
      "TypeError",
      "no items",
      "test/bug.js:4",
      "src/my api.js:5",
      "src/cart.js:2",
    ]);
  });

  test("vitest, run from a subdirectory", () => {
    const trace =
      "Error: x\r\n ❯ new Cart ../src/my api.js:3:32\r\n ❯ bug.js:3:19\r\n\r\nCaused by: E\r\n ❯ bug.js:9:1";
    expect(read({ type: "Error", message: "x", trace }, "junit", "test/")).toEqual([
      "Error",
      "x",
      "test/bug.js:3",
      "src/my api.js:3",
    ]);
  });

  test("a type that only the message names is not taken", () => {
    const message = "TypeError: x";
    expect(read({ message, trace: "sum (src/cart.js:2:29)" }, "tap")).toEqual([
      "Error",
      message,
      "src/cart.js:2",
    ]);
    expect(read({ message }, "tap")).toEqual([null, message]);
    expect(read({ message, trace: `Unknown Error: ${message}` })).toEqual([null, message]);
  });

  test("a trace quoted in the message gives no frames", () => {
    const message = "child failed\n    at sum (src/cart.js:2:29)";
    const trace = `Error: ${message}\n    at test/bug.js:4:1`;
    expect(read({ type: "Error", message, trace })).toEqual(["Error", message, "test/bug.js:4"]);
  });
});

describe("Python", () => {
  test("a traceback: of chained exceptions, the one that ended the test", () => {
    const trace = `Traceback (most recent call last):
  File "/w x/shop/cart.py", line 4, in first
    return xs[0]
IndexError: list index out of range

The above exception was the direct cause of the following exception:

Traceback (most recent call last):
  File "/w x/test_bug.py", line 5, in test_total
    total([])
  File "/usr/lib/python3/functools.py", line 1, in wrapper
  File "/w x/shop/cart.py", line 7, in total
    raise Empty("IndexError: two") from error
shop.cart.Empty: IndexError: two`;
    expect(read({ message: "shop.cart.Empty: IndexError: two", trace })).toEqual([
      "shop.cart.Empty",
      "IndexError: two",
      "test_bug.py:5",
      "shop/cart.py:7",
    ]);
  });

  test("pytest's long form", () => {
    const trace = `def test_total():
>       total([])

test_bug.py:3: 
_ _ _ _ _ _ _ _
shop/cart.py:2: in total
    return first(xs)
_ _ _ _ _ _ _ _

Xs = []

>       return Xs[0]
E       IndexError: out of range

shop/cart.py:4: IndexError`;
    expect(read({ message: "IndexError: out of range", trace })).toEqual([
      "IndexError",
      "out of range",
      "test_bug.py:3",
      "shop/cart.py:2",
      "shop/cart.py:4",
    ]);
  });

  test("pytest's short form, with a bare assert", () => {
    const trace = "test_bug.py:7: in test_a\n    assert 1 == 2\nE   assert 1 == 2";
    expect(read({ message: "assert 1 == 2", trace })).toEqual([
      "AssertionError",
      "assert 1 == 2",
      "test_bug.py:7",
    ]);
  });
});

test("the JVM: classes are found by package, and a name that fits two files is dropped", () => {
  const trace = `java.util.NoSuchElementException: No value present
\tat java.base/java.util.Optional.get(Optional.java:143)
\tat app//com.shop.Cart$Sum.<init>(Cart.java:12)
\tat com.shop.Cart.lambda$total$0(Cart.java:8)
\tat com.shop.Twice.call(Twice.java:1)
\tat com.shop.CartTest.totals an empty cart(CartTest.java:34)
\tat java.base/jdk.internal.reflect.NativeMethodAccessorImpl.invoke0(Native Method)
Caused by: java.lang.Error
\tat com.shop.Cart.deep(Cart.java:99)`;
  expect(read({ trace })).toEqual([
    "java.util.NoSuchElementException",
    "No value present",
    "app/src/test/java/com/shop/CartTest.java:34",
    "app/src/main/java/com/shop/Cart.java:8",
    "app/src/main/java/com/shop/Cart.java:12",
  ]);
});

test("text that is no trace gives no type", () => {
  expect(read({ message: "Something broke", trace: "Something broke" })).toEqual([
    null,
    "Something broke",
  ]);
});
