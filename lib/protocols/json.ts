// What plain JSON says of a request. Most decoders unwrap an envelope and end here.
import { confirms, saysFailure, saysSuccess } from "../lexicon/meaning.ts";
import { ACCEPTED, endingOfAll, failed, refused, UNREADABLE } from "./endings.ts";
import { endingOfText, wordsInMarkup } from "./text.ts";
import type { Ending } from "./types.ts";
import { at, DEEPEST, type Fields, fieldsOf, isFields, leavesOf } from "./values.ts";

const ERROR_FIELDS =
  /^(?:(?:has_?|is_?)?errors?|err(?:no|o|ore|eur)?|fehler|(?:err|error|failure)_?(?:messages?|msg|description|code|text)|(?:user|field|validation|form|server)_?errors?|exception|fault|failed|failures)$/i;
const SUCCESS_FIELDS =
  /^(?:(?:is_?)?(?:ok|success(?:ful)?|valid)|succeeded|saved|suc+esso?|succ[eè]s|[eé]xito|erfolg)$/i;
const STATUS_FIELDS = /^(?:status|(?:status|result|return)_?code|code|result|outcome|state|type|__typename)$/i;
const REMARK_FIELDS = /^(?:issues?|messages)$/i;
const MESSAGE_FIELDS = /^(?:message|msg|detail|reason|(?:err|error)_?(?:message|msg|text|description))$/i;
/** How databases count the records that a write touched. */
const COUNT_FIELDS =
  /^(?:(?:affected|changed)(?:_?rows)?|rows_?affected|(?:matched|modified|deleted|inserted|upserted)_?count)$/i;
const ENVELOPES = /^(?:d|data|body|json|result|response|meta|payload|results|items|responses|operations)$/i;
const TRACE_FIELDS = /^(?:time(?:stamp)?|(?:request|trace)_?id|version)$/i;
const FAILED = /^(?:\w{0,60}error|fail(?:ed|ure)?|rejected|declined|denied|invalid|unauthori[sz]ed|forbidden|ko|nok)$/i;
const FINE = /^(?:true|ok|success(?:ful)?|20\d)$/i;
const NOTHING = /^(?:0+|none|ok|success|false|null|undefined|no.?errors?|[\w.]+:ok)$/i;
const INTERNAL = /^(?:5\d\d|-32603|internal(?:[_ ]server)?(?:[_ ]error)?)$/i;
const ENVELOPE_DEPTH = 3;
/** With an id and more fields than this, an item of a list is a record, and not the result of one part of a batch. */
const RESULT_FIELDS = 5;
const LONGEST_WORDS = 600;

type Field = [name: string, item: unknown];

/** The request, which tells what it asked for from what went wrong. */
export interface Asked {
  isRead?: boolean;
  /** The operation's name, or else the last part of its path. */
  verb?: string;
  text?: string;
  json?: unknown;
}

/** What a read returns is data, in which a failed job or an "error" column is no failure: only its top is looked at. */
export function endingOfJson(value: unknown, asked: Asked = {}): Ending {
  if (typeof value === "string") return asked.isRead ? ACCEPTED : endingOfText(value, asked.text);
  // Old servers say no in this way, and others say that a switch is now off.
  if (value === false || value === 0 || value === -1) return asked.isRead ? ACCEPTED : UNREADABLE;
  const failure = failureIn(value, asked.isRead ? 0 : ENVELOPE_DEPTH, false, asked);
  if (failure || asked.isRead) return failure ?? ACCEPTED;
  return ownWordsIn(value).some((words) => !asked.text?.includes(words) && saysFailure(words)) ? UNREADABLE : ACCEPTED;
}

/** What an answer that is no record gives as its status, or as all that it says. */
function ownWordsIn(value: unknown): string[] {
  const fields = hasId(value) ? [] : Object.entries(fieldsOf(value));
  const statuses = fields.flatMap(([name, item]) => (STATUS_FIELDS.test(name) && typeof item === "string" ? item : []));
  const alone = fields.length === 1 ? messageIn(value) : undefined;
  return (alone ? [alone] : statuses).map((words) => words.slice(0, LONGEST_WORDS));
}

/** For what a procedure returned, where its protocol has reported no error. */
export function endingOfResult(value: unknown, asked: Asked): Ending {
  if (asked.isRead) return ACCEPTED;
  return hasId(value) ? (failureIn(value, ENVELOPE_DEPTH - 1, true, asked) ?? ACCEPTED) : endingOfJson(value, asked);
}

/** For what a form's action returned. Actions refuse by returning a message, so one that stands alone proves nothing. */
export function endingOfAction(value: unknown, asked: Asked): Ending {
  const ending = endingOfResult(value, asked);
  const message = messageIn(value);
  if (ending.state !== "accepted" || !message || hasId(value)) return ending;
  const saysFine = ([name, item]: Field) => (SUCCESS_FIELDS.test(name) || STATUS_FIELDS.test(name)) && isFine(item);
  if (Object.entries(fieldsOf(value)).some(saysFine)) return ending;
  return saysFailure(message) ? refused(message) : UNREADABLE;
}

/** For what a protocol reports as an error. One that the server did not foresee may have come after the change. */
export const endingOfError = (error: unknown): Ending => (isInternal(error) ? failed : refused)(wordsIn(error));

function isInternal(error: unknown): boolean {
  const { code, status, statusCode, error: meteorCode } = fieldsOf(error);
  const codes = [
    code,
    status,
    statusCode,
    meteorCode,
    at(error, "data", "httpStatus"),
    at(error, "extensions", "code"),
  ];
  return codes.some((each) => typeof each !== "object" && INTERNAL.test(String(each)));
}

const hasId = (value: unknown): boolean => isFields(value) && Boolean(value.id ?? value._id ?? value.uuid ?? value.ID);
const isFine = (item: unknown): boolean => typeof item !== "object" && FINE.test(String(item));

function failureIn(
  value: unknown,
  depth: number,
  isRecord: boolean,
  asked: Asked,
  readsWords = true,
): Ending | undefined {
  if (Array.isArray(value)) return depth > 0 ? failureInList(value, depth - 1, asked) : undefined;
  if (!isFields(value)) return undefined;
  const fields = Object.entries(value);
  const mark = fields.find((field) => marksFailure(field, isRecord) && !wasAskedFor(field, value, asked));
  if (mark) return endingOfMark(mark, value);
  if (depth === 0) return undefined;
  const counts = fields.filter(([name]) => COUNT_FIELDS.test(name));
  if (counts[0] && counts.every(([, count]) => count === 0)) return refused(wordsOfField(counts[0]));
  const words = !isRecord && readsWords && refusalInWords(value, asked);
  if (words) return refused(words);
  // Many put the record under the name of its kind, as the only field.
  const wraps = isRecord || fields.length === 1;
  for (const [name, item] of fields) {
    if (!ENVELOPES.test(name) && (!wraps || Array.isArray(item))) continue;
    const holdsRecord = name === "data" || (!isRecord && !ENVELOPES.test(name));
    const failure = failureIn(item, depth - 1, holdsRecord, asked, readsWords && fields.length < 20);
    if (failure) return failure;
  }
  return undefined;
}

/** A list holds the results of a batch, or else records, which a search or a save may return and whose states are data. */
function failureInList(items: unknown[], depth: number, asked: Asked): Ending | undefined {
  const answersBatch = () =>
    [asked.json, ...Object.values(fieldsOf(asked.json))].some(
      (sent) => Array.isArray(sent) && sent.length === items.length,
    );
  const failures = items.map(
    (item, index) => failureIn(item, depth, false, asked, index < 3 && depth > 1) ?? notDone(item),
  );
  const isRecord = (item: unknown) => hasId(item) && Object.keys(fieldsOf(item)).length > RESULT_FIELDS;
  if (!failures.some(Boolean)) return undefined;
  if (items.every(isRecord) && !answersBatch()) return undefined;
  return endingOfAll(failures.map((failure) => failure ?? ACCEPTED));
}

/** A part's result may be named for what was asked, as in `{"sent": false, "reason": "bounced"}`. */
function notDone(item: unknown): Ending | undefined {
  const fields = fieldsOf(item);
  const { reason } = fields;
  const isDenied = ([name, value]: Field) => value === false && saysSuccess(name);
  return typeof reason === "string" && reason && Object.entries(fields).some(isDenied) ? refused(reason) : undefined;
}

function marksFailure([name, item]: Field, isRecord: boolean): boolean {
  if (ERROR_FIELDS.test(name)) return isSomething(item);
  if (REMARK_FIELDS.test(name) && Array.isArray(item))
    return !isRecord && item.map(fieldsOf).some(({ severity, type }) => isGrave(severity ?? type));
  if (SUCCESS_FIELDS.test(name)) return item === false || item === 0 || item === "false";
  if (!STATUS_FIELDS.test(name) || (isRecord && name === "type")) return false;
  if (typeof item === "number") return item >= 400 && item < 600 && !isRecord;
  return typeof item === "string" && (FAILED.test(item) || (/^(?:result|outcome)$/i.test(name) && /^not_/i.test(item)));
}

export const isGrave = (level: unknown): boolean =>
  typeof level === "string" && /^(?:error|fatal|danger)$/i.test(level);

/** The state that /reject leaves a record in is no refusal, and nor is a record's field that the request has set. */
function wasAskedFor([name, item]: Field, owner: Fields, { verb = "", json }: Asked): boolean {
  const stem = typeof item === "string" && /^(reject|declin|den)i?ed$/i.exec(item)?.[1]?.toLowerCase();
  if (stem && STATUS_FIELDS.test(name) && verb.toLowerCase().startsWith(stem)) return true;
  return hasId(owner) && fieldsSetBy(json).has(`${name}=${typeof item === "object" ? "" : item}`);
}

const fieldsSet = new WeakMap<object, Set<string>>();

function fieldsSetBy(json: unknown): Set<string> {
  if (typeof json !== "object" || json === null) return new Set();
  const fields =
    fieldsSet.get(json) ??
    new Set(leavesOf(json).flatMap(([name, value]) => (value === "" ? [] : [`${name}=${value}`])));
  fieldsSet.set(json, fields);
  return fields;
}

function endingOfMark(mark: Field, owner: Fields): Ending {
  const error = Object.entries(owner).find(([name, item]) => ERROR_FIELDS.test(name) && isSomething(item))?.[1];
  // One word is a code, beside which the message says more.
  const words = wordsIn(error);
  const said = words?.includes(" ") ? words : (messageIn(owner) ?? words ?? wordsOfField(mark));
  return (isInternal(owner) || isInternal(error) ? failed : refused)(said);
}

/** In a bare message or status, `false` and words of failure are the server's own. In a record they are data. */
function refusalInWords(value: Fields, { text = "" }: Asked): string | undefined {
  const fields = Object.entries(value);
  const message = messageIn(value) ?? "";
  const isOwn = () => message !== "" && !text.includes(message);
  if (fields.length === 1 && isOwn() && saysFailure(message, undefined, "notices")) return message;
  const kinds = [STATUS_FIELDS, MESSAGE_FIELDS, ENVELOPES, TRACE_FIELDS];
  if (!fields.every(([name]) => kinds.some((kind) => kind.test(name)))) return undefined;
  const statuses = fields.filter(([name, item]) => STATUS_FIELDS.test(name) && typeof item !== "object");
  const saysFine = ([name, item]: Field) => isFine(item) || (/code/i.test(name) && /^0+$/.test(String(item)));
  if (statuses.length === 0 || statuses.some(saysFine)) return undefined;
  if (isOwn() && saysFailure(message)) return message;
  const denial = statuses.find(([, item]) => item === false || /^[45]\d\d$/.test(String(item)));
  return denial && !confirms(message) ? message || wordsOfField(denial) : undefined;
}

export function isSomething(item: unknown, depth = DEEPEST): boolean {
  if (typeof item === "object" && item !== null)
    return depth === 0 || Object.values(item).some((each) => isSomething(each, depth - 1));
  return Boolean(item) && !NOTHING.test(String(item));
}

/** A text, or the field that is named as a message. */
export function messageIn(item: unknown, depth = DEEPEST): string | undefined {
  if (typeof item === "string")
    return (/^\s*<[a-z]/i.test(item) ? wordsInMarkup(item) : item).slice(0, LONGEST_WORDS) || undefined;
  if (typeof item !== "object" || item === null || depth === 0) return undefined;
  if (Array.isArray(item)) return messageIn(item[0], depth - 1);
  return messageIn(Object.entries(item).find(([name, each]) => each && MESSAGE_FIELDS.test(name))?.[1], depth - 1);
}

/** An error's message or, as with errors by field, its first few texts. */
export function wordsIn(error: unknown): string | undefined {
  const inner = fieldsOf(error).error ?? fieldsOf(error).errors;
  const texts = () =>
    leavesOf(error)
      .map(([name, value]) => [name, messageIn(value)])
      .filter(([, words]) => words)
      .take(3)
      .map(([name, words]) => (name ? `${name}: ${words}` : words))
      .toArray()
      .join("; ");
  return messageIn(error) ?? messageIn(inner) ?? (texts() || undefined);
}

const wordsOfField = ([name, item]: Field): string =>
  typeof item === "object" ? (wordsIn(item) ?? name) : `${name}: ${item}`;
