import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseRequest } from "../../lib/contract/loose.ts";
import { OPERATIONS } from "../../lib/contract/operations.ts";
import { findRepeatedKey } from "../../lib/contract/repeated-key.ts";

test.each([
  ['{"expect": [1], "url": "a", "expect": [2]}', ["expect"]],
  ['{"steps": [{}, [], {"a": {"b": 1, "b": null}}]}', ["steps", 2, "a", "b"]],
  ['{"text": "a", "t\\u0065xt": "b"}', ["text"]],
  ['{"a": "\\\\", "": 1, "": 2}', [""]],
  ['{"a": 1, "a" : 1 }', undefined],
  ['[{"a": 1}, {"a": 2, "b": {"a": 3}}]', undefined],
  ['{"a": "a", "b": "{\\"a\\": 1, \\"a\\": 2}"}', undefined],
])("in %s the key with two values is %j", (json, path) => expect(findRepeatedKey(json)).toEqual(path));

test("a repeated key is found after any JSON, and never in JSON that has none", async () => {
  const holds = fc.property(fc.json(), (json) => {
    expect(findRepeatedKey(json)).toBeUndefined();
    expect(findRepeatedKey(`{"a": [${json}], "b": ${json}, "a": 0}`)).toEqual(["a"]);
  });
  await fc.assert(holds, { seed: 1, numRuns: 300 });
});

test("nesting of any depth is read", () => {
  const depth = 100_000;
  expect(findRepeatedKey(`${"[".repeat(depth)}{"a":1,"a":2}${"]".repeat(depth)}`)).toHaveLength(depth + 1);
});

test.each([
  [{ expect: '[{"type": "text", "text": "Bye", "text": "Hi"}]' }, "expect[0].text: is given twice"],
  [{ viewport: '{"width": 300, "width": 400}' }, "viewport.width: is given twice"],
])("a key given twice in a string of JSON is refused (%#)", (fields, message) => {
  expect(() => parseRequest(OPERATIONS.verify.request, { html: "Hi", ...fields })).toThrow(message);
});
