// The paths in a request, which the service must never get: files to upload, and where screenshots are to go.
import { basename, extname } from "node:path";
import { LIMITS } from "../../contract/limits.ts";
import { looseFields, looseList, spelling } from "../../contract/loose.ts";
import { mistake } from "../terminal.ts";
import { confine, type Folders, readInside } from "./folders.ts";

type Fields = Record<string, unknown>;

/** Without a `step`, it is for the call's own screenshot. */
export interface ScreenshotPath {
  path: string;
  step?: { list: string; index: number };
}

/** Base64 takes a third more, and the rest of the request needs some room. */
const MOST_BYTES = 0.73 * LIMITS.requestBytes;
const FORMATS: Record<string, string> = { ".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp" };

const without = (fields: Fields, name: string): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([written]) => spelling(written) !== name));

export const fieldOf = (fields: Fields, name: string): unknown =>
  Object.entries(fields).find(([written]) => spelling(written) === spelling(name))?.[1] ?? undefined;

/** `folders` is asked only if the request has a path. What is not understood is left for the schema to refuse. */
export async function takePaths(
  request: Fields,
  folders: () => Promise<Folders>,
  isScreenshot = false,
): Promise<{ request: Fields; screenshots: ScreenshotPath[] }> {
  const screenshots: ScreenshotPath[] = [];
  let room = MOST_BYTES;

  async function withBytes(given: unknown): Promise<unknown> {
    const file = looseFields(given) ?? { path: given };
    const path = fieldOf(file, "path");
    if (typeof path !== "string") return given;
    if (fieldOf(file, "data") !== undefined) throw mistake(`${path}: give a file's path or its data, not both`);
    const bytes = await readInside(await folders(), path, room);
    room -= bytes.length;
    const name = fieldOf(file, "name") ?? basename(path.trim());
    return { ...without(without(file, "path"), "name"), name, data: bytes.toString("base64") };
  }

  async function withoutPath(fields: Fields, step?: ScreenshotPath["step"]): Promise<Fields> {
    const written = fieldOf(fields, "path");
    if (typeof written !== "string" || !written.trim()) return without(fields, "path");
    const format = FORMATS[extname(written.trim()).toLowerCase()];
    if (!format) throw mistake(`${written}: a screenshot's path ends in .png, .jpg or .webp`);
    screenshots.push({ path: await confine(await folders(), written), step });
    return { ...without(without(fields, "path"), "format"), format };
  }

  async function readStep(given: unknown, list: string, index: number): Promise<unknown> {
    const step = looseFields(given) ?? {};
    const [action, files] = [spelling(String(fieldOf(step, "action"))), fieldOf(step, "files")];
    if (action === "screenshot") return withoutPath(step, { list, index });
    if (action !== "upload" || files === undefined) return given;
    const read = [];
    for (const file of looseList(files)) read.push(await withBytes(file));
    return { ...without(step, "files"), files: read };
  }

  const taken = isScreenshot ? await withoutPath(request) : { ...request };
  for (const [name, steps] of Object.entries(taken)) {
    if (!["setup", "steps"].includes(spelling(name)) || steps === null) continue;
    const read = [];
    for (const [index, step] of looseList(steps).entries()) read.push(await readStep(step, spelling(name), index));
    // Text that could not be read stays as it was, for the schema to say why.
    taken[name] = read[0] === steps ? steps : read;
  }
  return { request: taken, screenshots };
}
