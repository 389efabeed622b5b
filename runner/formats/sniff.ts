export type Syntax = "xml" | "go-test" | "tap" | "json";

const GO_EVENT = /^\{[^\n]{0,2000}?"Action": ?"[a-z-]+"/m;
const TAP_LINE = /^(?:TAP version \d+|1\.\.\d+|(?:not )?ok(?: |\r?$)|Bail out!)/m;
const JSON_START = /^(?:\{\s*(?:["}]|$)|\[\s*(?:[[{"\]]|$))/;

/** Tells by the look of a report which parser to load. Line formats may follow other output. */
export function sniffSyntax(text: string): Syntax | null {
  const content = text.trimStart();
  if (/^<[?!A-Za-z]/.test(content)) return "xml";
  const head = content.slice(0, 1 << 20);
  if (JSON_START.test(head)) {
    if (isGoEvent(head.split("\n", 1)[0] as string)) return "go-test";
    // A test that logs an object before any result must not make its TAP look like JSON.
    return TAP_LINE.test(head) ? "tap" : "json";
  }
  if (GO_EVENT.test(head) || /^FAIL\t\S+ \[\w+ failed\]/m.test(head)) return "go-test";
  return TAP_LINE.test(content) ? "tap" : null;
}

const isGoEvent = (line: string): boolean =>
  /^\{ ?"(?:Time|Action|ImportPath|Package)"/.test(line) && GO_EVENT.test(line);
