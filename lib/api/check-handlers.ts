import { readActions } from "../storage/actions.ts";
import type { Handlers } from "./handler.ts";

export const checkHandlers = {
  async getCheck({ runtime, caller, id, request: { format = "json" } }) {
    // Loaded at their first use, so that a cold start reads none of them.
    const [{ checkOf }, { requestOf, yamlOf }, { playwrightOf }] = await Promise.all([
      import("../operations/checks/check.ts"),
      import("../operations/checks/as-request.ts"),
      import("../operations/checks/as-playwright.ts"),
    ]);
    const write = { json: requestOf, yaml: yamlOf, playwright: playwrightOf }[format];
    return write(checkOf(await readActions(runtime.bucket, caller.account.id, id)));
  },
} satisfies Partial<Handlers>;
