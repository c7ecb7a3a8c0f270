// HTTP itself: methods, statuses, redirects, and bodies with no envelope.
import { ERROR_PARAMETER, ERROR_PATH, SIGN_IN_PATH, SIGN_OUT_PATH } from "../../lexicon/addresses.ts";
import { ACCEPTED, HANDSHAKE, refused, UNREADABLE } from "../endings.ts";
import { endingOfJson } from "../json.ts";
import type { Ending, Operation } from "../types.ts";
import type { Answer, Sent } from "./decoder.ts";

const SAFE_METHODS = /^(?:GET|HEAD|OPTIONS|QUERY|PROPFIND|REPORT|SEARCH)$/i;

export function plainOperation({ method, query, form }: Sent): Operation {
  const override = form?.get("_method") ?? query.get("_method");
  const name = query.get("action") ?? form?.get("action") ?? override ?? undefined;
  return { protocol: form ? "form" : "http", name, isRead: SAFE_METHODS.test(override ?? method) };
}

/** Nothing, unless the address is that of a sign-in or an error page. */
export function refusalByRedirect(sent: Sent, location: string): Ending | undefined {
  const path = URL.parse(location, sent.url)?.pathname ?? "";
  if (SIGN_IN_PATH.test(path) && !SIGN_OUT_PATH.test(sent.path)) return refused(`Redirected to ${path}`);
  return ERROR_PATH.test(path) || ERROR_PARAMETER.test(location) ? refused(`Redirected to ${path}`) : undefined;
}

export function plainEnding(sent: Sent, answer: Answer, operation: Operation): Ending {
  const { status, redirectedTo, bytes, text, json, type } = answer;
  if (redirectedTo) return refusalByRedirect(sent, redirectedTo) ?? (status >= 307 ? HANDSHAKE : ACCEPTED);
  if (json !== undefined) return endingOfJson(json, operation);
  if (!bytes) return status === 201 || status === 204 ? ACCEPTED : UNREADABLE;
  if (/^\s*(?:error|failed|failure)(?:\s*$|[:!])/i.test(text) || (status >= 400 && type === "text/plain"))
    return refused(text);
  return text.trim() === "" || (type.startsWith("text/") && !text.includes("<")) ? ACCEPTED : UNREADABLE;
}
