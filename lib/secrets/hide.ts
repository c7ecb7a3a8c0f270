// Hides secrets in any JSON value. Every string is searched, except those that a program relies on.
import { ApiError } from "../contract/errors.ts";
import { IMAGE_ID } from "../contract/resources/images.ts";
import { type Span, secretFinder } from "./find.ts";
import type { Secrets } from "./gather.ts";

const HIDDEN = "[hidden]";

/** Images' bytes, and the service's own links. */
const OPAQUE_FIELD = /^(?:data|base64|diff_image|reportId|reportUrl)$/;
/** These hold one of a fixed set of words, which may be the password too: "pass", "click". */
const ENUM_FIELD =
  /^(?:verdict|next|code|status|action|phase|type|kind|outcome|fault|findings|source|format|content_type|method|role|tag|colour|markedAs)$/;
const ENUM_VALUE = /^[a-z_/]+\d?$/i;
/** A password may be "password", and its field `#password`. So here only a secret that is no plain word is hidden. */
const NAMING_FIELD = /^(?:selector|within|target|fields|path|id|key|dialog|document|question)$/;
const PLAIN_WORD = /^(?:\p{L}+|\d{1,7})$/u;

type Fields = Record<string, unknown>;

export interface HideOptions {
  /** Leaves what `evaluate` steps returned: the caller asked for it. Never for what opens without a key. */
  keepScriptResults?: boolean;
}

/** A copy of a value in which each secret reads `[hidden]`. */
export function hideSecrets<Value>(value: Value, secrets: Secrets, { keepScriptResults }: HideOptions = {}): Value {
  if (secrets.length === 0) return value;
  const findInText = secretFinder(secrets);
  const findInName = secretFinder(secrets.filter((secret) => !PLAIN_WORD.test(secret.trim())));

  function walk(item: unknown, field: string, parent: Fields): unknown {
    if (keepScriptResults && field === "result" && parent.action === "evaluate") return item;
    if (typeof item === "string") {
      if (isOurs(item, field, parent)) return item;
      return replaceSpans(item, NAMING_FIELD.test(field) ? findInName(item) : findInText(item));
    }
    if (Array.isArray(item)) return item.map((each) => walk(each, field, parent));
    if (typeof item !== "object" || item === null) return item;
    return Object.fromEntries(Object.entries(item).map(([name, each]) => [name, walk(each, name, item as Fields)]));
  }
  return walk(value, "", {}) as Value;
}

/** A copy of an error that is fit for the caller and for the log. */
export function hideInError(error: unknown, secrets: Secrets): unknown {
  if (secrets.length === 0 || !(error instanceof Error)) return hideSecrets(error, secrets);
  const cause = hideInError(error.cause, secrets);
  const { message, stack } = hideSecrets({ message: error.message, stack: error.stack }, secrets);
  const copy =
    error instanceof ApiError
      ? new ApiError(error.code, message, hideSecrets(error.details, secrets, { keepScriptResults: true }), { cause })
      : new Error(message, { cause });
  return Object.assign(copy, { name: error.name, stack });
}

function isOurs(text: string, field: string, parent: Fields): boolean {
  if (OPAQUE_FIELD.test(field) || (ENUM_FIELD.test(field) && ENUM_VALUE.test(text))) return true;
  // The name that the caller gave to an output.
  if (field === "name" && "content_type" in parent) return true;
  return (field === "id" || field === "url") && "width" in parent && IMAGE_ID.test(String(parent.id));
}

function replaceSpans(text: string, spans: Span[]): string {
  let result = "";
  let read = 0;
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (start > read || result === "") result += text.slice(read, start) + HIDDEN;
    read = Math.max(read, end);
  }
  return result + text.slice(read);
}
