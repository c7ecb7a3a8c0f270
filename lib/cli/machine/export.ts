// A session's check, as the text of a file whose name says its format.
import { writeFile } from "node:fs/promises";
import { extname } from "node:path";
import { type Client, createClient } from "../../client/client.ts";
import type { CheckFormat } from "../../contract/resources/checks.ts";
import type { ServiceFlags } from "../flags.ts";
import { requireService } from "../service.ts";
import { mistake, print, printJson } from "../terminal.ts";
import { saveAsNew } from "./folders.ts";

function formatOf(path: string): CheckFormat {
  const extension = extname(path).toLowerCase();
  if (extension === ".json") return "json";
  if (/^\.ya?ml$/.test(extension)) return "yaml";
  if (/^\.m?[jt]s$/.test(extension)) return "playwright";
  throw mistake(`${path}: a check's name ends in .yaml, .json or, for a Playwright test, .spec.ts`);
}

export async function checkFileFor(path: string, sessionId: string, client: Client): Promise<string> {
  const check = await client.getCheck(sessionId, { format: formatOf(path) });
  return typeof check === "string" ? check : `${JSON.stringify(check, null, 2)}\n`;
}

export async function exportCheck(
  sessionId: string,
  file: string,
  flags: ServiceFlags & { force?: boolean },
): Promise<void> {
  const text = await checkFileFor(file, sessionId, createClient(requireService(flags)));
  const overwrite = () =>
    writeFile(file, text).then(
      () => file,
      (error: Error) => Promise.reject(mistake(`${file}: could not be saved (${error.message})`)),
    );
  const path = await (flags.force ? overwrite() : saveAsNew(file, text));
  if (flags.json) printJson({ path });
  else print([`Saved ${path}`]);
}
