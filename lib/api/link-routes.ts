import { Hono } from "hono";
import { stillOpens } from "../accounts/accounts.ts";
import { ApiError } from "../contract/errors.ts";
import { readImage } from "../storage/images.ts";
import type { Linked, LinkKind, Links } from "../storage/links.ts";
import { readReport } from "../storage/reports.ts";
import { reportPage } from "../web/report.ts";
import { type ApiEnv, type ApiRuntime, linksFor } from "./context.ts";

const deadLink = () =>
  new ApiError("not_found", "This link is not valid, or has expired.", {
    hint: "A link to an image lasts an hour, and one to a report 7 days. Both end when their key is revoked.",
  });

async function follow({ table }: ApiRuntime, links: Links, kind: LinkKind, token: string): Promise<Linked> {
  const linked = links.read(kind, token);
  if (!linked || !(await stillOpens(table, linked))) throw deadLink();
  return linked;
}

/** What signed links lead to. The link is the credential. */
export function linkRoutes(runtime: ApiRuntime): Hono<ApiEnv> {
  return new Hono<ApiEnv>()
    .get("/images/:token", async (context) => {
      const links = await linksFor(runtime, context);
      const { accountId, id } = await follow(runtime, links, "images", context.req.param("token"));
      const { bytes, contentType } = await readImage(runtime.bucket, accountId, id);
      return context.body(bytes as Uint8Array<ArrayBuffer>, 200, { "Content-Type": contentType });
    })
    .get("/reports/:token", async (context) => {
      const links = await linksFor(runtime, context);
      const linked = await follow(runtime, links, "reports", context.req.param("token"));
      const report = await readReport(runtime.bucket, links, linked);
      if (!report) throw deadLink();
      const { page, policy } = reportPage(report, links.base);
      return context.html(page, 200, { "Content-Security-Policy": policy, "X-Robots-Tag": "noindex" });
    });
}
