import { Hono } from "hono";
import { stillOpens } from "../accounts/accounts.ts";
import { AUDIT_ID } from "../contract/diagnosis/audit.ts";
import { SWEEP_ID } from "../contract/diagnosis/sweep.ts";
import { ApiError } from "../contract/errors.ts";
import { readAudit } from "../storage/audits.ts";
import { readImage } from "../storage/images.ts";
import { expiresIn, objectKey } from "../storage/layout.ts";
import type { Linked, LinkKind, Links } from "../storage/links.ts";
import { readReport } from "../storage/reports.ts";
import { sweepStore } from "../storage/sweeps.ts";
import type { Table } from "../storage/table.ts";
import { deadLinkPage } from "../web/dead-link.ts";
import { type ApiContext, type ApiEnv, type ApiRuntime, linksFor } from "./context.ts";
import { servePage } from "./serve-page.ts";

const NOUNS: Record<LinkKind, string> = { images: "image", files: "file", reports: "report" };

const deadLink = (message: string, hint?: string) => new ApiError("not_found", message, { hint });

const gone = (kind: LinkKind) => deadLink(`This ${NOUNS[kind]} was deleted, or has expired.`);

async function openLink(table: Table, linked?: Linked): Promise<Linked> {
  if (!linked) throw deadLink("This link is not valid.", "Check that all of the address was copied.");
  if (linked.expiresAt <= expiresIn(0))
    throw deadLink("This link has expired.", "A link to an image or a file lasts an hour, and one to a report 7 days.");
  if (!(await stillOpens(table, linked))) throw deadLink("This link no longer opens, because its key was revoked.");
  return linked;
}

/** What signed links lead to. The link is the credential. */
export function linkRoutes(runtime: ApiRuntime): Hono<ApiEnv> {
  const { table, bucket } = runtime;

  /** A person whose link leads nowhere gets a page that says so, and a program gets the usual error. */
  const follow =
    (kind: LinkKind, open: (context: ApiContext, linked: Linked, links: Links) => Promise<Response>) =>
    async (context: ApiContext): Promise<Response> => {
      const links = await linksFor(runtime, context);
      let linked: Linked | undefined;
      try {
        linked = await openLink(table, links.read(kind, context.req.param("token") ?? ""));
        return await open(context, linked, links);
      } catch (error) {
        const isDead = error instanceof ApiError && error.code === "not_found";
        if (!isDead || !context.req.header("accept")?.includes("text/html")) throw error;
        context.set("code", error.code);
        return servePage(context, deadLinkPage(links.base, linked ? gone(kind) : error), 404);
      }
    };

  return new Hono<ApiEnv>()
    .get(
      "/images/:token",
      follow("images", async (context, { accountId, id }) => {
        const { bytes, contentType } = await readImage(bucket, accountId, id);
        return context.body(bytes as Uint8Array<ArrayBuffer>, 200, { "Content-Type": contentType });
      }),
    )
    .get(
      "/files/:token",
      follow("files", async (context, { accountId, id }) => {
        const file = await bucket.get(objectKey("files", accountId, id));
        if (!file) throw gone("files");
        // A stranger's page made it, so it is never shown from our origin.
        const name = (file.metadata.name ?? id).replace(/[^\w%.-]/g, "_");
        return context.body(file.bytes as Uint8Array<ArrayBuffer>, 200, {
          "Content-Type": "application/octet-stream",
          "Content-Disposition": `attachment; filename*=UTF-8''${name}`,
          "Content-Security-Policy": "sandbox",
        });
      }),
    )
    .get(
      "/reports/:token?",
      follow("reports", async (context, { accountId, id }, links) => {
        context.header("X-Robots-Tag", "noindex");
        if (SWEEP_ID.test(id)) {
          const { contactSheet } = await import("../web/report/contact-sheet.ts");
          return servePage(context, contactSheet(await sweepStore(bucket, links, accountId).read(id), links.base));
        }
        if (AUDIT_ID.test(id)) {
          const audit = await readAudit(bucket, links, accountId, id);
          if (!audit) throw gone("reports");
          const { auditSheet } = await import("../web/report/audit-sheet.ts");
          return servePage(context, auditSheet(audit, links.base));
        }
        const report = await readReport(bucket, links, accountId, id);
        if (!report) throw gone("reports");
        const { reportPage } = await import("../web/report-page.ts");
        return servePage(context, reportPage(report, links.base));
      }),
    );
}
