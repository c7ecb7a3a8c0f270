// Takes the place of "@playwright/test" in a suite's imports.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test as base, expect as baseExpect } from "@playwright/test";
import { playwrightDriver } from "./drivers.ts";
import { guardWith } from "./guard.ts";
import { allowFrom, type VerifyOptions, type VerifyResult } from "./options.ts";

export * from "@playwright/test";
export { type VerifyOptions, type VerifyResult, verify } from "./playwright.ts";

export interface AfterimageOptions {
  /** What is normal in this app, or `false` for a test whose page is not to be listened to. */
  afterimage: Pick<VerifyOptions, "allow"> | false;
}

const HOW_TO_ALLOW = "If that is meant, say so: test.use({ afterimage: { allow: [{ url }, { text }] } })";

/** Fails a test that would have passed, if a write failed or a script threw in its page. */
export const test = base.extend<AfterimageOptions>({
  afterimage: [{}, { option: true }],
  async page({ page, browserName, afterimage }, use, info) {
    if (afterimage && browserName !== "chromium")
      info.annotations.push({
        type: "afterimage",
        description: `Only Chromium is listened to, and this is ${browserName}.`,
      });
    if (!afterimage || browserName !== "chromium") return use(page);
    const allow = allowFrom(afterimage);
    await using guard = await guardWith(playwrightDriver(page));
    await use(page);
    const problems = info.status === "passed" ? await guard.problems(allow) : [];
    const lines = problems.map(({ message }) => `  ${message}`);
    if (lines.length > 0) throw new Error(["The test's assertions held, but:", ...lines, HOW_TO_ALLOW].join("\n"));
  },
});

export const expect = baseExpect.extend({
  /** Holds for a `pass`. Otherwise its message is the summary, and the report is attached to the test. */
  toHaveWorked(result: VerifyResult) {
    if (typeof result?.report !== "function")
      throw new TypeError("toHaveWorked takes what verify gives: expect(await verify(…)).toHaveWorked()");
    const pass = result.verdict === "pass";
    if (pass === this.isNot) attachReport(result);
    return { pass, name: "toHaveWorked", message: () => `${result.verdict}: ${result.summary}` };
  },
});

/** Not by `attach`, which would make the matcher one that passes when its `await` is forgotten. */
function attachReport(result: VerifyResult): void {
  const info = base.info();
  const path = info.outputPath(`afterimage-${info.attachments.length + 1}.html`);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, result.report());
  info.attachments.push({ name: "Afterimage report", contentType: "text/html", path });
}
