import { inspect } from "node:util";
import type { PageRequest } from "../../contract/evidence.ts";
import { jsonIn, jsonOfLine } from "../../evidence/abridge.ts";
import { isWrite, pathOf } from "../../evidence/requests.ts";
import { confirms, saysFailure } from "../../lexicon/meaning.ts";

const ERROR_FIELDS =
  /^(?:(?:has_?|is_?)?errors?|err(?:no|o|ore|eur)?|fehler|(?:err|error|failure)_?(?:messages?|msg|description|code|text)|(?:user|field|validation|form)_?errors|exception|fault|failed|failures)$/i;
const SUCCESS_FIELDS =
  /^(?:(?:is_?)?(?:ok|success(?:ful)?|valid)|succeeded|saved|suc+esso?|succ[eè]s|[eé]xito|erfolg)$/i;
const STATUS_FIELDS = /^(?:status|(?:status|result|return)_?code|code|result|outcome|state|type|__typename)$/i;
const REMARK_FIELDS = /^(?:issues?|messages)$/i;
const GRAVE = ["error", "ERROR", "fatal"];
const MESSAGE_FIELDS = /^(?:message|msg|detail|reason)$/i;
/** How databases count the records that a write touched. */
const COUNT_FIELDS =
  /^(?:(?:affected|changed)(?:_?rows)?|rows_?affected|(?:matched|modified|deleted|inserted|upserted)_?count)$/i;
const FAILED = /^(?:\w*error|fail(?:ed|ure)?|rejected|declined|denied|invalid|unauthori[sz]ed|forbidden|ko|nok)$/i;
const ENVELOPES = /^(?:d|data|body|json|result|response|meta|payload|results|items|responses|operations)$/i;
const TRACE_FIELDS = /^(?:time(?:stamp)?|(?:request|trace)_?id|version)$/i;
const FINE = /^(?:true|ok|success(?:ful)?|20\d)$/i;
/** A page can nest its answer deeper than the stack goes. */
const DEEPEST = 8;

/** Each finds a failure in an answer that is not JSON, with its words as the last group. */
const TEXT_FAULTS = [
  /^[^<]*(?:<\?xml[^>]*>\s*)?<(?:methodResponse|(?:[\w-]+:)?Envelope)\b.*?<(?:[\w-]+:)?fault\b[^>]*>(.*)/is,
  /^\s*(?:<\?xml[^>]*>\s*)?(?:<(?:response|result)\b[^>]*>\s*)?<error\b[^>]*>\s*([^<\s].*|<\w.*)/is,
  /^\s*(?:<\?xml[^>]*>\s*)?<(?:response|result)\b[^>]*>\s*<(?:status>(?:error|fail\w*)|success>false)<\/\w+>(.*)/is,
  /^(?:\s|<br \/>)*((?:<b>)?(?:Fatal error|Parse error)(?:<\/b>)?: .*|Traceback \(most recent call last\))/,
  /\bgrpc-status: ?[1-9]\d*\s+(?:grpc-message: ?(.*))?/,
  /^event: ?error\r?\ndata: ?(.*)/m,
  /^\s*((?:error|failed|failure)(?:\s*$|[:!].*))/i,
];

/** What an answer says went wrong. Many servers, and all of GraphQL, say so under a 200. */
export function errorIn(request: PageRequest): string | undefined {
  const { answer = "", grpcStatus, onlyReads, type } = request;
  const writes = isWrite(request) && !onlyReads;
  const json = jsonIn(answer);
  const inText = () =>
    writes ? (errorInLines(answer, type === "WebSocket" ? 3 : 0) ?? errorInText(answer)) : undefined;
  // What a read returns is data, in which a failed job or an "error" column is no failure of the request.
  if (!writes && isFile(request)) return undefined;
  const error = json === undefined ? inText() : findError(json, writes ? 3 : 0, false);
  // The state that /reject leaves a record in is no refusal.
  const state = /^\w+ is "(\w+)ed"$/.exec(error ?? "")?.[1];
  if (state && pathOf(request.url).split("/").at(-1)?.startsWith(state)) return undefined;
  return error?.slice(0, 200) ?? (grpcStatus ? `gRPC status ${grpcStatus}` : undefined);
}

/** A file of translations or settings may well have a key "error". */
const isFile = ({ url }: PageRequest): boolean =>
  /\.\w+$/.test(pathOf(url)) && !/\.(?:php|aspx?|do)$/.test(pathOf(url));

/** A stream that breaks off says so in its last lines. A socket's messages are answers in their own right. */
const errorInLines = (body: string, depth: number): string | undefined =>
  body
    .split("\n")
    .map((line) => findError(jsonOfLine(line), depth, false))
    .find(Boolean);

function errorInText(body: string): string | undefined {
  const fault = TEXT_FAULTS.map((pattern) => pattern.exec(body)).find(Boolean);
  if (!fault) return undefined;
  return (fault.at(-1) ?? "").replace(/(?:<[^<>]*>|\s)+/g, " ").trim() || "a fault";
}

function findError(value: unknown, depth: number, inEnvelope: boolean): string | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  if (Array.isArray(value))
    return depth > 0
      ? value
          .slice(0, 50)
          .map((item) => findError(item, depth - 1, false))
          .find(Boolean)
      : undefined;
  const fields = Object.entries(value);
  const verdict = fields.find(([name, item]) => marksFailure(name, item, inEnvelope));
  if (verdict)
    return (
      fields.map(([name, item]) => ERROR_FIELDS.test(name) && isSomething(item) && wordsOf(item)).find(Boolean) ||
      wordsOf(value) ||
      `${verdict[0]} is ${outline(verdict[1])}`
    );
  if (depth === 0) return undefined;
  const counts = fields.filter(([name]) => COUNT_FIELDS.test(name));
  if (counts.length > 0 && counts.every(([, count]) => count === 0)) return `${counts[0]?.[0]} is 0`;
  const alone = fields.length === 1 && !inEnvelope ? wordsOf(value) : undefined;
  if (alone && saysFailure(alone, undefined, "notices")) return alone;
  const refusal = inEnvelope ? undefined : refusalInEnvelope(fields);
  if (refusal) return refusal;
  // GraphQL nests each mutation's own result under `data`, by the mutation's name. Others put the record under
  // the name of its kind, as the only field.
  const wraps = inEnvelope || fields.length === 1;
  const inner = fields.filter(([name, item]) => ENVELOPES.test(name) || (wraps && !Array.isArray(item)));
  const holdsRecord = (name: string) => name === "data" || (!inEnvelope && !ENVELOPES.test(name));
  return inner.map(([name, item]) => findError(item, depth - 1, holdsRecord(name))).find(Boolean);
}

/** Round a bare status and message, `false` and words of failure are the server's own. In a record they are data. */
function refusalInEnvelope(fields: [string, unknown][]): string | undefined {
  const kinds = [STATUS_FIELDS, MESSAGE_FIELDS, ENVELOPES, TRACE_FIELDS];
  if (!fields.every(([name]) => kinds.some((kind) => kind.test(name)))) return undefined;
  const statuses = fields.filter(([name, item]) => STATUS_FIELDS.test(name) && typeof item !== "object");
  const isFine = ([name, item]: [string, unknown]) =>
    FINE.test(String(item)) || (/code/i.test(name) && /^0+$/.test(String(item)));
  if (statuses.length === 0 || statuses.some(isFine)) return undefined;
  const message = wordsOf(Object.fromEntries(fields)) ?? "";
  if (saysFailure(message)) return message;
  const denial = statuses.find(([, item]) => item === false || /^[45]\d\d$/.test(String(item)));
  return denial && !confirms(message) ? message || `${denial[0]} is ${outline(denial[1])}` : undefined;
}

function marksFailure(name: string, item: unknown, isRecord: boolean): boolean {
  if (ERROR_FIELDS.test(name)) return isSomething(item);
  if (REMARK_FIELDS.test(name) && Array.isArray(item))
    return !isRecord && item.some((remark) => GRAVE.includes(remark?.severity ?? remark?.type));
  if (SUCCESS_FIELDS.test(name)) return item === false || item === 0 || item === "false";
  if (!STATUS_FIELDS.test(name) || (isRecord && name === "type")) return false;
  return typeof item === "number"
    ? item >= 400 && item < 600 && !isRecord
    : typeof item === "string" && FAILED.test(item);
}

function isSomething(item: unknown, depth = DEEPEST): boolean {
  if (typeof item === "object" && item !== null)
    return depth === 0 || Object.values(item).some((each) => isSomething(each, depth - 1));
  return Boolean(item) && !/^(?:0+|none|ok|success|false|null|\$?undefined|no.?errors?|[\w.]+:ok)$/i.test(String(item));
}

function wordsOf(item: unknown, depth = DEEPEST): string | undefined {
  if (typeof item === "string") return item;
  if (typeof item !== "object" || item === null || depth === 0) return undefined;
  const inner = Array.isArray(item) ? item[0] : Object.entries(item).find(([name]) => MESSAGE_FIELDS.test(name))?.[1];
  return wordsOf(inner, depth - 1);
}

const outline = (value: unknown): string =>
  typeof value === "string"
    ? JSON.stringify(value)
    : inspect(value, { depth: 3, breakLength: Number.POSITIVE_INFINITY });
