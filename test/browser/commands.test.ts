import { once } from "node:events";
import { expect, test } from "vitest";
import { inBackground } from "../../lib/browser/cdp/commands.ts";

test("a command that fails in the background is logged by its name and place, without its words", async () => {
  inBackground(
    Promise.reject(new Error("Protocol error (Fetch.continueRequest): Invalid header: sid=hunter2\n  at hunter2")),
  );
  const [{ message, detail, stack }] = await once(process, "warning");
  expect(message).toBe("Protocol error (Fetch.continueRequest) in the background");
  expect(detail).toContain("commands.test.ts");
  expect(detail + stack).not.toContain("hunter2");
});
