// What plain JSON says of a request. Every other decoder unwraps its envelope and ends here.
import { confirms, saysFailure } from "../lexicon/meaning.ts";
import { ACCEPTED, refused } from "./endings.ts";
import type { Ending } from "./types.ts";
import { fieldsOf, isFields } from "./values.ts";

const ERROR_FIELDS =
  /^(?:(?:has_?|is_?)?errors?|err(?:no|o|ore|eur)?|fehler|(?:err|error|failure)_?(?:messages?|msg|description|code|text)|(?:user|field|validation|form|server)_?errors?|exception|fault|failed|failures)$/i;
const SUCCESS_FIELDS =
  /^(?:(?:is_?)?(?:ok|success(?:ful)?|valid)|succeeded|saved|suc+esso?|succ[eè]s|[eé]xito|erfolg)$/i;
const STATUS_FIELDS = /^(?:status|(?:status|result|return)_?code|code|result|outcome|state|type|__typename)$/i;
const REMARK_FIELDS = /^(?:issues?|messages)$/i;
const GRAVE = /^(?:error|fatal)$/i;
const MESSAGE_FIELDS = /^(?:message|msg|detail|reason)$/i;
/** How databases count the records that a write touched. */
const COUNT_FIELDS =
  /^(?:(?:affected|changed)(?:_?rows)?|rows_?affected|(?:matched|modified|deleted|inserted|upserted)_?count)$/i;
const FAILED = /^(?:\w{0,60}error|fail(?:ed|ure)?|rejected|declined|denied|invalid|unauthori[sz]ed|forbidden|ko|nok)$/i;
const ENVELOPES = /^(?:d|data|body|json|result|response|meta|payload|results|items|responses|operations)$/i;
const TRACE_FIELDS = /^(?:time(?:stamp)?|(?:request|trace)_?id|version)$/i;
const FINE = /^(?:true|ok|success(?:ful)?|20\d)$/i;
const NOTHING = /^(?:0+|none|ok|success|false|null|\$?undefined|no.?errors?|[\w.]+:ok)$/i;
const ENVELOPE_DEPTH = 3;
const DEEPEST = 8;
const LONGEST_WORDS = 600;

type Field = [name: string, item: unknown];

/** What a read returns is data, in which a failed job or an "error" column is no failure: only its top is looked at. */
export function endingOfJson(value: unknown, { isRead = false } = {}): Ending {
  const error = findError(value, isRead ? 0 : ENVELOPE_DEPTH, false);
  return error === undefined ? ACCEPTED : refused(error);
}

function firstOf<T>(items: T[], find: (item: T) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}

function findError(value: unknown, depth: number, inEnvelope: boolean): string | undefined {
  if (Array.isArray(value)) return depth > 0 ? firstOf(value, (item) => findError(item, depth - 1, false)) : undefined;
  if (!isFields(value)) return undefined;
  const fields = Object.entries(value);
  const mark = fields.find(([name, item]) => marksFailure(name, item, inEnvelope));
  if (mark)
    return (
      firstOf(fields, ([name, item]) => (ERROR_FIELDS.test(name) && isSomething(item) ? wordsIn(item) : undefined)) ||
      wordsIn(value) ||
      outline(mark)
    );
  if (depth === 0) return undefined;
  const counts = fields.filter(([name]) => COUNT_FIELDS.test(name));
  if (counts[0] && counts.every(([, count]) => count === 0)) return outline(counts[0]);
  const alone = fields.length === 1 && !inEnvelope ? wordsIn(value) : undefined;
  if (alone && saysFailure(alone, undefined, "notices")) return alone;
  const refusal = inEnvelope ? undefined : refusalInEnvelope(fields);
  if (refusal) return refusal;
  const wraps = inEnvelope || fields.length === 1;
  const inner = fields.filter(([name, item]) => ENVELOPES.test(name) || (wraps && !Array.isArray(item)));
  const holdsRecord = (name: string) => name === "data" || (!inEnvelope && !ENVELOPES.test(name));
  return firstOf(inner, ([name, item]) => findError(item, depth - 1, holdsRecord(name)));
}

/** Round a bare status and message, `false` and words of failure are the server's own. In a record they are data. */
function refusalInEnvelope(fields: Field[]): string | undefined {
  const kinds = [STATUS_FIELDS, MESSAGE_FIELDS, ENVELOPES, TRACE_FIELDS];
  if (!fields.every(([name]) => kinds.some((kind) => kind.test(name)))) return undefined;
  const statuses = fields.filter(([name, item]) => STATUS_FIELDS.test(name) && typeof item !== "object");
  const isFine = ([name, item]: Field) => FINE.test(String(item)) || (/code/i.test(name) && /^0+$/.test(String(item)));
  if (statuses.length === 0 || statuses.some(isFine)) return undefined;
  const message = wordsIn(Object.fromEntries(fields)) ?? "";
  if (saysFailure(message)) return message;
  const denial = statuses.find(([, item]) => item === false || /^[45]\d\d$/.test(String(item)));
  return denial && !confirms(message) ? message || outline(denial) : undefined;
}

function marksFailure(name: string, item: unknown, isRecord: boolean): boolean {
  if (ERROR_FIELDS.test(name)) return isSomething(item);
  if (REMARK_FIELDS.test(name) && Array.isArray(item))
    return !isRecord && item.map(fieldsOf).some(({ severity, type }) => GRAVE.test(`${severity ?? type}`));
  if (SUCCESS_FIELDS.test(name)) return item === false || item === 0 || item === "false";
  if (!STATUS_FIELDS.test(name) || (isRecord && name === "type")) return false;
  return typeof item === "number"
    ? item >= 400 && item < 600 && !isRecord
    : typeof item === "string" && FAILED.test(item);
}

export function isSomething(item: unknown, depth = DEEPEST): boolean {
  if (typeof item === "object" && item !== null)
    return depth === 0 || Object.values(item).some((each) => isSomething(each, depth - 1));
  return Boolean(item) && !NOTHING.test(String(item));
}

export function wordsIn(item: unknown, depth = DEEPEST): string | undefined {
  if (typeof item === "string") return item.slice(0, LONGEST_WORDS);
  if (typeof item !== "object" || item === null || depth === 0) return undefined;
  const inner = Array.isArray(item) ? item[0] : Object.entries(item).find(([name]) => MESSAGE_FIELDS.test(name))?.[1];
  return wordsIn(inner, depth - 1);
}

const outline = ([name, item]: Field): string => `${name}: ${JSON.stringify(item)}`;
