import * as fc from "fast-check";
import { expect, test } from "vitest";
import { plain, plainJson } from "../../lib/cli/plain-text.ts";

test.each([
  ["::error file=a::x", "\\::error file=a::x"],
  ["  ::stop-commands::x", "  \\::stop-commands::x"],
  ["\u001b\u200b::error::x", " \u200b\\::error::x"],
  ["  + a ##[error]x", "  + a ##\\[error]x"],
  ["##vso[task.complete]", "##vso\\[task.complete]"],
  ["a\u009b2J\r\nb\u2028c\u202ed", "a 2J  b c d"],
  ["std::vector a::before ## Title [1] #[derive]", "std::vector a::before ## Title [1] #[derive]"],
])("%j is printed as %j, once or twice over", (text, printed) => {
  expect([plain(text), plain(plain(text))]).toEqual([printed, printed]);
});

test("printed JSON holds no control character or runner's command, and parses to the same value", async () => {
  const unit = fc.constantFrom(...'#[]\\"a:\n\u007f\u0085\u009b\u2028\u202e😀', "##[", "##vso[");
  const holds = fc.property(fc.string({ unit }), fc.constantFrom(undefined, 2), (text, indent) => {
    const printed = plainJson({ [text]: [text] }, indent);
    expect(printed).not.toMatch(/[\u007f-\u009f\u2028\u202e]|##\w*\[|^\s*::/m);
    expect(JSON.parse(printed)).toEqual({ [text]: [text] });
  });
  await fc.assert(holds, { seed: 1, numRuns: 300 });
});
