// A JUnit report, which CI systems show beside the other tests.
import type { Outcome } from "./terminal.ts";

export interface TestCase {
  name: string;
  outcome: Outcome;
  /** The first is the message. */
  lines: string[];
  ms: number;
}

const NOT_XML = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

const escaped = (text: string): string =>
  text.replace(NOT_XML, " ").replace(/[<>&"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
const seconds = (ms: number): string => (ms / 1000).toFixed(3);

/** `uncertain` is no pass, so it is a failure of its own type. */
export function junitOf(cases: TestCase[]): string {
  const count = (...outcomes: Outcome[]) => cases.filter(({ outcome }) => outcomes.includes(outcome)).length;
  const time = seconds(cases.reduce((sum, { ms }) => sum + ms, 0));
  const totals = `tests="${cases.length}" failures="${count("fail", "uncertain")}" errors="${count("error")}" time="${time}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="afterimage" ${totals}>`,
    ...cases.map(testCase),
    "  </testsuite>",
    "</testsuites>\n",
  ].join("\n");
}

function testCase({ name, outcome, lines, ms }: TestCase): string {
  const tag = outcome === "pass" ? "system-out" : outcome === "error" ? "error" : "failure";
  const about = outcome === "pass" ? "" : ` type="${outcome}" message="${escaped(lines[0] ?? "")}"`;
  const body = `<${tag}${about}>${escaped(lines.join("\n"))}</${tag}>`;
  return `    <testcase classname="afterimage" name="${escaped(name)}" time="${seconds(ms)}">${body}</testcase>`;
}
