import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { Client } from "../../client/client.ts";
import { AfterimageError } from "../../client/errors.ts";
import type { PageOptions } from "../../contract/browsing/page-options.ts";
import type { VerifyRequest } from "../../contract/browsing/verify.ts";
import { ApiError, type Issue } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import { parseRequest } from "../../contract/loose.ts";
import { OPERATIONS, type OperationName, type RequestOf } from "../../contract/operations.ts";
import { type Baseline, replaceBaselines } from "../baselines.ts";
import { attachmentsOf, HTML_FILE, IMAGE_FILE, isAddress, readBytes, readText } from "../files.ts";
import { foldersOf } from "../machine/folders.ts";
import { type ScreenshotPath, takePaths } from "../machine/paths.ts";
import { plain } from "../plain-text.ts";
import { mistake } from "../terminal.ts";
import { parseRequestFile, type RequestFile, spelling } from "./request-file.ts";
import { fillIn, secretsIn, type Variables } from "./variables.ts";

export interface Prepared<Name extends OperationName> {
  request: RequestOf<Name>;
  /** Stores the images that are too large to go inside the request. */
  upload(client: Client): Promise<void>;
  /** The files to write from its screenshots. */
  baselines: Baseline[];
  screenshots: ScreenshotPath[];
}

export interface Reading {
  variables: Variables;
  updatesBaselines?: boolean;
  /** The service fills the variables in as it types. */
  sendsVariables?: boolean;
}

/** What an argument is. A name that could be a host counts as a file if there is one, or if it ends as files do. */
export function kindOf(target: string): "request" | "html" | "image" | "url" {
  if (/^img_\w+$/.test(target)) return "image";
  if (IMAGE_FILE.test(target)) return "image";
  if (isAddress(target)) return "url";
  if (HTML_FILE.test(target)) return "html";
  return /^-$|^\.*\/|\.(?:json|ya?ml)$/i.test(target) || existsSync(target) ? "request" : "url";
}

/** Checks a request from a file and from flags, which win, before any service is started. Reads the files it names. */
export async function prepare<Name extends OperationName>(
  name: Name,
  path: string | undefined,
  flags: Record<string, unknown>,
  { variables, updatesBaselines, sendsVariables }: Reading = { variables: [] },
): Promise<Prepared<Name>> {
  const file = path === undefined ? undefined : parseRequestFile(path === "-" ? "stdin" : path, await readText(path));
  const unknown = new Set<string>();
  const filled = fillIn(file?.request ?? {}, variables, (name) => unknown.add(name), sendsVariables);
  const replaced = Object.keys(flags).flatMap((flag) => (SOURCES.includes(flag) ? SOURCES : [spelling(flag)]));
  const written = Object.entries(filled).filter(([field]) => !replaced.includes(spelling(field)));
  const fileOf = (field: string) => (Object.hasOwn(flags, field.split(/[.[]/)[0] ?? "") ? undefined : file);
  const placed = (issue: Issue) => withPlace(issue, fileOf(issue.path));

  const folderOf = (field: string) => dirname(fileOf(field)?.name ?? ".");
  const given = { ...Object.fromEntries(written), ...flags, ...(sendsVariables && { variables }) };
  const { request: withFiles, screenshots } = await takePaths(given, () => foldersOf([folderOf("steps"), "."]));
  const { request, warnings } = checked(name, withFiles, placed);
  // A script has placeholders of its own, and they are seldom in capitals.
  for (const name of variables.length > 0 ? [...unknown].filter((each) => each === each.toUpperCase()) : [])
    console.error(plain(`${file?.name}: \${${name}} stays as it is, since no --var or --env gives it.`));
  const secrets = secretsIn(variables);
  if (secrets.length > 0)
    Object.assign(request, { secrets: [...secrets, ...((request as PageOptions).secrets ?? [])] });
  for (const warning of file?.warnings ?? []) console.error(plain(warning));
  for (const { message } of warnings) console.error(plain(`${file ? `${file.name}: ` : ""}${message}`));

  const large: { bytes: Buffer; put(id: string): void }[] = [];
  let room = 0.7 * LIMITS.requestBytes;
  const baselines = updatesBaselines ? replaceBaselines(request as VerifyRequest, folderOf) : [];
  for (const { field, path, kind, put } of attachmentsOf(request, folderOf)) {
    const content = await (kind === "html" ? readText(path) : readBytes(path)).catch((error: AfterimageError) => {
      throw mistake(placed({ path: field, message: error.message }), error.details.hint);
    });
    if (typeof content === "string") put(content);
    else if (content.length === 0) throw mistake(placed({ path: field, message: `${path}: is empty` }));
    else if (content.length > room) large.push({ bytes: content, put });
    else put(content.toString("base64"));
    if (content.length <= room) room -= content.length;
  }
  return {
    request,
    baselines,
    screenshots,
    async upload(client) {
      for (const { bytes, put } of large) put((await client.uploadImage(bytes)).id);
    },
  };
}

/** One of these on the command line takes the place of any in the file. */
const SOURCES = ["url", "html", "markdown"];

function withPlace({ path, message }: Issue, file?: RequestFile): string {
  return `${file ? `${file.name}:${file.lineOf(path)}: ` : ""}${path ? `${path}: ` : ""}${message}`;
}

function checked<Name extends OperationName>(name: Name, input: object, placed: (issue: Issue) => string) {
  try {
    const { request, warnings } = parseRequest(OPERATIONS[name].request, input);
    return { request: request as RequestOf<Name>, warnings };
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const { issues = [] } = error.details;
    throw new AfterimageError({
      code: error.code,
      error: issues.map((issue) => plain(placed(issue))).join("\n"),
      issues,
    });
  }
}
