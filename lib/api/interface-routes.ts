import { Hono } from "hono";
import { type ApiContext, type ApiEnv, type ApiRuntime, authenticate } from "./context.ts";
import { isForeignOrigin } from "./mcp-origin.ts";
import { servePage } from "./serve-page.ts";

const mcpError = (message: string) => ({ jsonrpc: "2.0", id: null, error: { code: -32000, message } });

/** The other ways in. Each is loaded at its first use, so that a cold start reads none of them. */
export function interfaceRoutes(runtime: ApiRuntime): Hono<ApiEnv> {
  const baseOf = (context: ApiContext) => runtime.arrival(context).base;
  return new Hono<ApiEnv>()
    .get("/", async (context) =>
      servePage(context, (await import("../web/playground.ts")).playgroundPage(baseOf(context), runtime.signupOpen)),
    )
    .get("/history", async (context) =>
      servePage(context, (await import("../web/history.ts")).historyPage(baseOf(context))),
    )
    .get("/docs", async (context) =>
      servePage(context, (await import("../web/reference.ts")).referencePage(baseOf(context))),
    )
    .get("/llms.txt", async (context) => context.text((await import("../web/llms-text.ts")).llmsText(baseOf(context))))
    .get("/openapi.json", async (context) =>
      context.json((await import("./openapi.ts")).openApiDocument(baseOf(context))),
    )
    .use("/mcp", async (context, next) => {
      if (!isForeignOrigin(context.req.header("origin"), baseOf(context))) return next();
      return context.json(mcpError("This MCP server takes no calls from pages of another origin."), 403);
    })
    .post("/mcp", async (context) => {
      const caller = await authenticate(runtime, context);
      return (await import("./mcp-endpoint.ts")).answerMcp(runtime, caller, context);
    })
    .all("/mcp", (context) => {
      // An open stream would pin a Lambda, and there is no session to delete.
      return context.json(mcpError("This MCP server takes POST only."), 405, { Allow: "POST" });
    });
}
