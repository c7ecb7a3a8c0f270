import type { Page } from "../web/page.ts";
import type { ApiContext } from "./context.ts";

export const servePage = async (context: ApiContext, { page, policy }: Page, status: 200 | 404 = 200) =>
  context.html(await page, status, { "Content-Security-Policy": policy });
