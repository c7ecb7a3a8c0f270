// Decides what is a secret. Hiding too much garbles an answer, so a value needs a telling name or a token's looks.

import { type Cookie, databasesIn, type OriginStorage } from "../contract/browsing/page-options.ts";
import type { SavedState } from "../contract/resources/saved-state.ts";
import type { BrowserResult, BrowserTask } from "../contract/workers/browser-task.ts";
import { decodePercents } from "./decode.ts";

/** Plain strings, so that they can be stored, and joined with those of another call. */
export type Secrets = readonly string[];

export const SHORTEST_PASSWORD = 3;
/** Shorter cookies and headers are settings such as `lang=en`. */
const SHORTEST_TOKEN = 8;
const DEEPEST_JSON = 8;

const PASSWORD_NAME = /passw(?:or)?d(?![a-z_-])|passphrase|^(?:pwd?|pass)$/i;
const PASSWORD_SELECTOR = /passw|passphrase|secret/i;
const TOKEN_NAME =
  /(?:token|secret|jwt|bearer|credentials?|signature|(?:api|access|private).?key|auth|sess(?:ion)?.?(?:id)?)$/i;
const HEADER_NAME = /auth|key|token|secret|cookie|session|passw/i;
/** In an address these may name a token, or a coupon or a sort order. */
const AMBIGUOUS_NAME = /^(?:key|code|sig|sid|ticket)$/i;
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The secrets that a task brings. Its result adds what went into secret fields, and the session's new tokens. */
export function secretsOf(
  task: BrowserTask,
  result?: Pick<BrowserResult, "outcomes" | "state" | "typedSecrets">,
): Secrets {
  const { page, steps, state, verify } = task;
  const passwords = steps.flatMap((step, index) =>
    "value" in step && (result?.outcomes[index]?.secret || PASSWORD_SELECTOR.test(step.selector ?? ""))
      ? step.value
      : [],
  );
  const cookies = [page, page.authState, state].flatMap((source) => source?.cookies ?? []).flatMap(cookiePairs);
  const headers = [...Object.entries(page.headers ?? {}), ["authorization", page.authorization ?? ""] as const];
  const storage = [page.authState?.localStorage, state?.localStorage, state?.sessionStorage];
  const newStorage = [result?.state?.localStorage, result?.state?.sessionStorage];
  const newCookies = (result?.state?.cookies ?? []).flatMap(cookiePairs);
  return distinct([
    ...passwords,
    ...(result?.typedSecrets ?? []),
    ...(page.secrets ?? []),
    ...cookies.flatMap(([name, value]) => inCookie(name, value)),
    ...headers.flatMap(([name, value]) => inHeader(name, value)),
    ...[...[...storage, ...newStorage].flatMap(storagePairs), ...newCookies].flatMap((pair) => inStored(...pair)),
    ...[databasesIn(page.authState), state?.indexedDB, result?.state?.indexedDB].flatMap(inDatabases),
    ...secretsInAddresses([page.url, page.headers, state?.url, steps, verify?.expect, verify?.recheck]),
    ...secretsInAddresses(task.sweep?.targets.map(({ url }) => url)),
  ]);
}

/** Work that failed has not said which fields were for passwords, so all that it was to type counts. */
export function secretsForLog(task: BrowserTask): Secrets {
  return distinct([...secretsOf(task), ...task.steps.flatMap((step) => ("value" in step ? step.value : []))]);
}

/** The passwords and tokens of every address that a JSON value mentions. */
export function secretsInAddresses(value: unknown): Secrets {
  if (typeof value === "string") return distinct([...inUserInfo(value), ...inParameters(value)]);
  return typeof value === "object" && value !== null ? distinct(Object.values(value).flatMap(secretsInAddresses)) : [];
}

export const isCredentialHeader = (name: string): boolean =>
  HEADER_NAME.test(name) && !/^(?:www-authenticate|sec-|:)|idempotency/i.test(name);

export const secretsInHeaders = (headers: Record<string, string>): Secrets =>
  distinct(Object.entries(headers).flatMap(([name, value]) => (isCredentialHeader(name) ? inHeader(name, value) : [])));

/** `name: value` and its like, as JSON, forms, markup and a console write them. */
const NAMED_VALUES = [
  /([\w.-]{1,60})\]?["']?\s{0,3}[:=]\s{0,3}(?:"((?:[^"\\]|\\.){1,2000})"|([^\s"'&,;<>[\]{}]{1,2000}))/g,
  /\bname="([^"]{1,60})"(?:[^<>]{0,100}? (?:value|content)="([^"]{1,2000})"|\r\n\r\n(.{1,2000}))/g,
];
const BY_SHAPE = /\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|(?<=\bBearer )[\w.+/=~-]{16,}/g;

/** What a server or a log says under the name `password` is mostly a complaint about one, so only what `wasSent` counts. */
export function secretsInText(text: string, { wasSent = false } = {}): Secrets {
  const named = NAMED_VALUES.flatMap((pattern) => [...text.matchAll(pattern)]).flatMap(
    ([, name = "", quoted, bare]) => {
      const value = quoted ?? bare ?? "";
      const isPassword = PASSWORD_NAME.test(name);
      const isTold = isPassword ? wasSent || /^\S*[^\p{L}\s_.]\S*$/u.test(value) : !/\s/.test(value);
      return isTold && isNamedSecret(name.replace(/[cx]srf$/i, "token"), value) ? value : [];
    },
  );
  return distinct([
    ...named,
    ...(text.match(BY_SHAPE) ?? []),
    ...secretsInAddresses(wasSent ? "" : text.match(/https?:\S+/g)),
  ]);
}

const distinct = (secrets: string[]): Secrets => [
  ...new Set(secrets.filter((secret) => secret.trim().length >= SHORTEST_PASSWORD)),
];

type Pair = [name: string, value: string];

function cookiePairs(cookie: Cookie): Pair[] {
  if (typeof cookie !== "string") return [[cookie.name, cookie.value]];
  return cookie.split(";").map((pair) => {
    const equals = pair.indexOf("=");
    return [pair.slice(0, Math.max(0, equals)).trim(), pair.slice(equals + 1).trim()];
  });
}

const storagePairs = (storage: OriginStorage[] = []): Pair[] =>
  storage.flatMap(({ items }) => items.map(({ name, value }): Pair => [name, value]));

/** Any cookie may be the one that logs in, unless it holds an address to go back to. */
function inCookie(name: string, value: string): Secrets {
  if (/^(?:domain|expires)$/i.test(name)) return [];
  const decoded = decodePercents(value);
  if (/^(?:https?:\/\/|\/[a-z/_-]+(?:$|\?))/.test(decoded)) return secretsInAddresses(decoded);
  return [...(value.length >= SHORTEST_TOKEN ? [value] : []), ...inStored(name, decoded)];
}

function inHeader(name: string, value: string): Secrets {
  if (/^cookie$/i.test(name)) return cookiePairs(value).flatMap((pair) => inCookie(...pair));
  if (!HEADER_NAME.test(name)) return [];
  const token = value.replace(/^(?:Bearer|Basic|Token) +/i, "");
  const password = /^Basic /i.test(value) ? /:(.*)/s.exec(Buffer.from(token, "base64").toString())?.[1] : undefined;
  return [token.length >= SHORTEST_TOKEN ? token : "", password ?? ""];
}

/** Storage holds an app's own data too, often as JSON with a token somewhere inside. */
function inStored(name: string, value: unknown, depth = 0): string[] {
  if (depth > DEEPEST_JSON) return [];
  if (typeof value === "object" && value !== null)
    return Object.entries(value).flatMap(([key, item]) => inStored(Array.isArray(value) ? name : key, item, depth + 1));
  if (typeof value !== "string") return [];
  const json = /^[{["]/.test(value) ? parsedJson(value) : undefined;
  if (json !== undefined) return inStored(name, json, depth + 1);
  const bare = value.replace(/^Bearer +/i, "");
  return isNamedSecret(name, bare) || (looksRandom(bare) && !UUID.test(bare) && !/id$/i.test(name)) ? [bare] : [];
}

function inDatabases(stored: SavedState["indexedDB"] = []): string[] {
  const records = stored.flatMap(({ databases }) =>
    databases.flatMap(({ stores }) => stores.flatMap((s) => s.records)),
  );
  return records.flatMap(({ key, keyEncoded, value, valueEncoded }) =>
    inStored(String(key ?? keyEncoded ?? ""), value ?? withNames(valueEncoded)),
  );
}

/** An encoded object is a list of "o" and then each name and value, or in older files a list of pairs under `o`. */
function withNames(encoded: unknown, depth = 0): unknown {
  if (typeof encoded !== "object" || encoded === null || depth > DEEPEST_JSON) return encoded;
  const { o, a } = encoded as { o?: { k: string; v: unknown }[]; a?: unknown[] };
  const older = Array.isArray(o)
    ? ["o", ...o.flatMap((pair) => [pair?.k, pair?.v])]
    : ["a", ...(Array.isArray(a) ? a : [])];
  const [tag, ...items] = (Array.isArray(encoded) ? encoded : older).map((item) => withNames(item, depth + 1));
  if (tag !== "o" && tag !== "m") return items;
  return Object.fromEntries(items.flatMap((item, index) => (index % 2 === 1 ? [[items[index - 1], item]] : [])));
}

function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function inUserInfo(text: string): string[] {
  return [...text.matchAll(/:\/\/([^\s/?#:@]*)(?::([^\s/?#]*))?@/g)].flatMap(([, user = "", password = ""]) => {
    const basic = Buffer.from(decodePercents(`${user}:${password}`)).toString("base64");
    return [looksRandom(user) ? user : "", decodePercents(password), password && basic];
  });
}

function inParameters(text: string): string[] {
  return [...text.matchAll(/[?&#;]([\w.[\]-]{1,60})=([^\s&#"<>*]+)/g)].flatMap(([, field = "", encoded = ""]) => {
    const name = field.replace(/\]$/, "");
    const value = decodePercents(encoded.replace(/[.,)]+$/, ""));
    return isNamedSecret(name, value) || (AMBIGUOUS_NAME.test(name) && looksRandom(value)) ? [value] : [];
  });
}

function isNamedSecret(name: string, value: string): boolean {
  if (/^(?:true|false|null|undefined|yes|off)$/i.test(value)) return false;
  return PASSWORD_NAME.test(name) || (TOKEN_NAME.test(name) && value.length >= SHORTEST_TOKEN);
}

/** Letters and digits take turns in a token, and seldom do in a name, a date or a file's path. */
const looksRandom = (value: string): boolean =>
  /^[\w.+/=~-]{16,}$/.test(value) && !value.startsWith("/") && (value.match(/\d[a-z]/gi)?.length ?? 0) >= 2;
