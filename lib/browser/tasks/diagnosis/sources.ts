// Finds where in the app's source a line was logged or thrown. Nothing is fetched until somebody asks.
import { deadlineAt } from "../../../contract/deadline.ts";
import { type CodePlace, describeSource, type Source } from "../../../contract/diagnosis/problems.ts";
import { ApiError } from "../../../contract/errors.ts";
import { guardedFetch } from "../../../egress/fetch.ts";
import { shortUrl } from "../../../text/short-url.ts";
import { fileOf, isLibrary, originalOf, parseSourceMap, type SourceMap } from "../../../text/source-map.ts";
import { LATE, unlessGone, within } from "../../cdp/commands.ts";
import type { Protocol, Session } from "../../cdp/session.ts";
import type { ConsoleLine, StackFrame } from "../../page/log/console.ts";
import type { ContextVisit } from "../../pool/context.ts";

const ALL_MAPS_MS = 3000;
const LARGEST_MAP = 20 * 1024 * 1024;
const MOST_MAPS = 12;
const MOST_FRAMES = 6;
const MAP_COMMENT = /^\/\/[#@] ?sourceMappingURL=(\S+)/gm;

/** Gives each line its `place`. Without a source map, that is its place in the script as it was served. */
export async function locateLines(visit: ContextVisit, lines: ConsoleLine[]): Promise<void> {
  const until = Math.min(Date.now() + ALL_MAPS_MS, visit.deadline.at - 500);
  const { signal } = deadlineAt(until, visit.deadline.signal);
  const unplaced = lines.filter(({ place }) => !place);
  for (const [session, ofSession] of Map.groupBy(unplaced, (line) => line.session)) {
    const frames = ofSession.flatMap((line) => line.frames).filter(({ url }) => !isLibrary(url));
    const urls = [...new Set(frames.map(({ url }) => url))].slice(0, MOST_MAPS);
    const declared = urls.length > 0 ? await within(until - Date.now(), declaredMaps(session, urls)) : LATE;
    const loading = urls.map(async (url) => {
      const reference = declared === LATE ? undefined : declared.get(url);
      return [url, await mapOf({ visit, session, signal }, url, reference)] as const;
    });
    const maps = new Map(await Promise.all(loading));
    for (const line of ofSession) line.place = placeOf(line.frames, maps);
  }
}

function placeOf(frames: StackFrame[], maps: Map<string, SourceMap | undefined>): CodePlace {
  const own = frames.flatMap(({ name, url, line, column }): { name: string; source: Source }[] => {
    if (isLibrary(url)) return [];
    const map = maps.get(url);
    const source = map ? originalOf(map, line, column) : { file: fileOf(url), line, column };
    return source ? [{ name, source }] : [];
  });
  const stack = own.map(({ name, source }) => (name ? `${name} (${describeSource(source)})` : describeSource(source)));
  return own.length > 0 ? { source: own[0]?.source, stack: stack.slice(0, MOST_FRAMES) } : {};
}

/** The debugger knows the map of the very script that ran, though its file has been edited since, or never was one. */
async function declaredMaps(session: Session, urls: string[]): Promise<Map<string, string>> {
  const declared = new Map<string, string>();
  const note = ({ url, sourceMapURL = "" }: Protocol.Debugger.ScriptParsedEvent) => {
    if (urls.includes(url)) declared.set(url, sourceMapURL);
  };
  session.on("Debugger.scriptParsed", note);
  try {
    await unlessGone(Promise.all([session.send("Debugger.enable"), session.send("Debugger.disable")]));
  } finally {
    session.off("Debugger.scriptParsed", note);
  }
  return declared;
}

interface Fetching {
  visit: ContextVisit;
  session: Session;
  signal: AbortSignal;
}

/** `reference` is empty for a script without a map, and undefined for one whose document has gone. */
async function mapOf(fetching: Fetching, url: string, reference?: string): Promise<SourceMap | undefined> {
  const isFile = /^https?:[^?#]*\.[cm]?[jt]sx?(?:$|\?)/.test(url);
  try {
    const script = reference === undefined && isFile ? await fetchText(fetching, url) : "";
    const named = reference ?? [...script.matchAll(MAP_COMMENT)].at(-1)?.[1];
    if (!named) return undefined;
    if (named.startsWith("data:")) return parseSourceMap(await inlineText(named), url.startsWith("http") ? url : "");
    const address = new URL(named, url).href;
    return parseSourceMap(await fetchText(fetching, address), address);
  } catch (error) {
    const known = error instanceof ApiError ? error.message : "It is not a valid source map.";
    const why = fetching.signal.aborted ? "It did not arrive in time." : known;
    const message = `Lines in ${shortUrl(url)} are those of the served script, as its source map was not read. ${why}`;
    fetching.visit.page.journal.warn("source_map_unread", message);
    return undefined;
  }
}

const tooLarge = () => new ApiError("too_large", "It is larger than 20 MB.");

async function inlineText(dataUrl: string): Promise<string> {
  if (dataUrl.length > LARGEST_MAP) throw tooLarge();
  return (await fetch(dataUrl)).text();
}

async function fetchText({ visit, session, signal }: Fetching, url: string): Promise<string> {
  const { page, context } = visit;
  if (!page.owner.mayEmulate) return fetchInOwnersBrowser(visit, url, signal);
  const { cookies = [] } = (await unlessGone(session.send("Network.getCookies", { urls: [url] }))) ?? {};
  const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join("; ");
  const options = { headers: cookie ? { cookie } : undefined, maxRedirects: 3, maxBytes: LARGEST_MAP, signal };
  const { status, body } = await guardedFetch(context.guard, url, options).catch((error: unknown) => {
    throw error instanceof ApiError && error.code === "too_large" ? tooLarge() : error;
  });
  if (status !== 200) throw new ApiError("not_found", `Its URL answered ${status}.`);
  return String(body);
}

/** We have no way out of our own there, so the browser fetches it, as its DevTools would. */
async function fetchInOwnersBrowser({ page }: ContextVisit, url: string, signal: AbortSignal): Promise<string> {
  const { session, id: frameId } = page.tab;
  const options = { disableCache: false, includeCredentials: true };
  const loaded = await within(ALL_MAPS_MS, session.send("Network.loadNetworkResource", { frameId, url, options }));
  signal.throwIfAborted();
  const { stream: handle, httpStatusCode = "nothing" } = loaded === LATE ? {} : loaded.resource;
  if (!handle) throw new ApiError("not_found", `Its URL answered ${httpStatusCode}.`);
  const { data, base64Encoded, eof } = await session.send("IO.read", { handle, size: LARGEST_MAP });
  await session.send("IO.close", { handle });
  if (!eof && data.length >= LARGEST_MAP) throw tooLarge();
  return base64Encoded ? String(Buffer.from(data, "base64")) : data;
}
