// Takes the place of "@playwright/test" in a suite's imports.
import { expect as baseExpect } from "@playwright/test";
import { attachReport } from "./fixture/outcome.ts";
import { summariseAtExit } from "./fixture/summary.ts";
import { test } from "./fixture/test.ts";
import type { VerifyResult } from "./options.ts";

export * from "@playwright/test";
export type { AfterimageOptions } from "./fixture/test.ts";
export { type VerifyOptions, type VerifyResult, verify, watch } from "./playwright.ts";
export { test, test as default };

export const expect = baseExpect.extend({
  /** Holds for a `pass`. Otherwise its message is the summary, and the report is attached to the test. */
  toHaveWorked(result: VerifyResult) {
    if (typeof result?.report !== "function")
      throw new TypeError("toHaveWorked takes the result of verify: expect(await verify(…)).toHaveWorked()");
    const pass = result.verdict === "pass";
    if (pass === this.isNot) attachReport(test.info(), result.report());
    return { pass, name: "toHaveWorked", message: () => `${result.verdict}: ${result.summary}` };
  },
});

Object.assign(test, { expect });
summariseAtExit();
