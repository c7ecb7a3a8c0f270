import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { kindOf, prepare } from "../../lib/cli/requests/request.ts";
import { parseRequestFile } from "../../lib/cli/requests/request-file.ts";
import { scratch } from "./programs.ts";

async function read(name, content, { files = {}, flags = {}, operation = "verify" } = {}) {
  await using folder = await scratch({ [name]: content, ...files });
  return await prepare(operation, join(folder.path, name), flags).then(
    ({ request }) => request,
    (error) => error.message.replaceAll(`${folder.path}/`, ""),
  );
}

const YAML = `url: localhost:4000
steps:
  - action: fill
    selector: "#pin"
    value: 007   # the zeros matter
expect:
  - {type: text, text: 1.50, not: false}
`;
const steps = [{ action: "fill", selector: "#pin", value: "007" }];
const JSON_TEXT = JSON.stringify(
  { url: "localhost:4000", steps, expect: [{ type: "text", text: "1.50", not: false }] },
  null,
  "\t",
);
const onWindows = (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`;

test.each([
  ["a.yaml", YAML],
  ["windows.yml", onWindows(`---\n${YAML}`)],
  ["a.json", JSON_TEXT],
  ["windows.JSON", onWindows(JSON_TEXT)],
  ["returns.json", JSON_TEXT.replaceAll("\n", "\r")],
  ["no-ending", JSON_TEXT],
])("%s gives the same request, with its digits as written", async (name, content) => {
  expect(await read(name, content)).toMatchObject({
    url: "http://localhost:4000",
    steps,
    expect: [{ text: "1.50", not: false }],
  });
});

test.each([
  ["a.yaml", YAML.replace("selector", "selecter"), "a.yaml:4: steps[0].selecter: is not a known field"],
  ["a.yaml", `${YAML}timeout_sec: soon`, "a.yaml:8: timeoutSec: "],
  ["a.yaml", YAML.replace('"#pin"', "#pin"), "a.yaml:4: # starts a comment"],
  ["a.yaml", "url: a.test\nexpect:\n  - type: text\n    text: Order #12 placed", "a.yaml:4: # starts a comment"],
  ["a.yaml", "url: a.test\nexpect:\n  - type: changed\n    within: #cart\n", "a.yaml:4: # starts a comment"],
  ["a.yaml", "url: a.test\nexpect:\n  - type: text\n    text: Order # 12", "a.yaml:4: # starts a comment"],
  ["a.yaml", "url: a.test\nexpect:\n  - type: title\n    text: Ticket # AB-7 closed", "a.yaml:4: # starts a comment"],
  ["a.yaml", YAML.replace("not: false", "text: 2"), "a.yaml:7: is not valid YAML: a key is given twice"],
  ["a.json", '{"url": "a.test",\n"url": "b.test"}', "a.json:2: is not valid JSON: a key is given twice"],
  ["a.yaml", "&name url: a.test\n*name : b.test", "a.yaml:1: a key must be written out as text"],
  ["a.yaml", `${YAML}url: b.test`, "a.yaml:8: is not valid YAML"],
  ["a.yaml", `${YAML}---\n${YAML}`, "a.yaml:8: is not valid YAML: A file holds one request"],
  ["a.yaml", "- url: a.test", "a.yaml:1: must hold one request"],
  ["a.yaml", Buffer.from(`\uFEFF${YAML}`, "utf16le"), "a.yaml: is not UTF-8 text"],
  ["a.json", onWindows(JSON_TEXT.replace('"fill"', '"fil"')), "a.json:5: steps[0].action: "],
  ["a.json", JSON_TEXT.replace('"007"', "hunter2"), "a.json:7: is not valid JSON"],
  [
    "a.yaml",
    "url: a.test\nexpect:\n  - {type: looksLike, baseline: b.png}",
    "a.yaml:3: expect[0].baseline: b.png: there is no",
  ],
])("a mistake in %s is named with its line (%#)", async (name, content, message) => {
  const said = await read(name, content);
  expect(said).toContain(message);
  expect(said).not.toContain("hunter2");
});

test("a comment after unquoted text is pointed out, without the text, and other comments are not", () => {
  const lines = [
    "value: hunter2 # or not",
    'text: "Order # 12" # 3 quoted',
    "timeoutSec: 5 # 5 s",
    "# 12",
    "steps: # 1",
    "  - {}",
  ];
  const { request, warnings } = parseRequestFile("a.yaml", lines.join("\n"));
  expect(request).toEqual({ value: "hunter2", text: "Order # 12", timeoutSec: "5", steps: [{}] });
  expect(warnings).toEqual([
    expect.stringMatching(/^a\.yaml:1: # starts a comment in YAML, so the value ends before it/),
  ]);
  expect(warnings[0]).not.toContain("hunter2");
});

test("a map may have 1,000 keys, and a larger one is refused with the limit", () => {
  const withKeys = (length) => `headers:\n${Array.from({ length }, (_, index) => `  h${index}: x\n`).join("")}`;
  expect(Object.keys(parseRequestFile("a.yaml", withKeys(1000)).request.headers)).toHaveLength(1000);
  expect(() => parseRequestFile("a.yaml", withKeys(1001))).toThrow("a.yaml:2: a map has at most 1000 keys");
});

test("files are read from beside the request, and a screenshot's name is no file", async () => {
  const request = `html: page.html
steps: [{action: screenshot, name: now.png}, {action: screen_diff, a: then.png, b: now.png}]`;
  const files = { "page.html": "\uFEFF<p>Héllo", "then.png": "bytes" };
  expect(await read("a.yaml", request, { files, operation: "sequence" })).toMatchObject({
    html: "<p>Héllo",
    steps: [{}, { a: btoa("bytes"), b: "now.png" }],
  });
});

test("a flag takes the place of its field, however the file spells it", async () => {
  const request = await read("a.yaml", "html: <p>\ntimeout_sec: 1", { flags: { url: "a.test", timeoutSec: "9" } });
  expect([request.html, request.url, request.timeoutSec]).toEqual([undefined, "https://a.test", 9]);
});

test.each(
  Object.entries({
    request: ["check.yaml", "./check", "-"],
    url: ["localhost:3000", "example.com", "example.com/index.html", "http://a.test/x.json"],
    html: ["out/page.html"],
    image: ["a.PNG", "img_0123", "https://a.test/logo.png"],
  }),
)("an argument is known as a %s", (kind, targets) => {
  expect(targets.map(kindOf)).toEqual(targets.map(() => kind));
});

test("any text survives being saved as JSON or YAML", async () => {
  const survives = fc.property(fc.string({ unit: "grapheme" }), (value) => {
    expect(parseRequestFile("a.json", JSON.stringify({ value })).request).toEqual({ value });
    expect(parseRequestFile("a.yaml", stringify({ value })).request).toEqual({ value });
  });
  await fc.assert(survives, { seed: 8, numRuns: 300 });
});
