// Servers that answer a write with the page's next state.
import { ACCEPTED, endingOfAll, HANDSHAKE, isFailure, refused, UNREADABLE } from "../endings.ts";
import { endingOfAction, isGrave, isSomething, messageIn, wordsIn } from "../json.ts";
import { endingOfUpdate } from "../text.ts";
import type { Ending } from "../types.ts";
import { at, type Fields, fieldsOf, isFields, itemsOf, jsonIn, leavesOf, namesOf, stringOf } from "../values.ts";
import { type Answer, type Call, type Decoder, redirected } from "./decoder.ts";

/** Inertia's 409 asks for a full page load: of another address, or of the same one where its scripts are out of date. */
export function endingOfInertiaConflict(call: Call, location: string): Ending {
  if (call.isRead) return HANDSHAKE;
  return URL.parse(location, call.url)?.href === call.headers.referer ? UNREADABLE : redirected(call, location);
}

/** A notice of failure among those that the page is told to show, by name or with a level. */
function refusalInNotices(notices: unknown): Ending | undefined {
  const entries = Object.entries(fieldsOf(notices));
  const grave = ([name, notice]: [string, unknown]) =>
    (/(?:error|fail(?:ed|ure)|danger)s?$/i.test(name) && isSomething(notice)) ||
    leavesOf(notice).some(([field, value]) => /^(?:level|type|status|severity|variant)$/.test(field) && isGrave(value));
  const found = entries.find(grave);
  return found && refused(messageIn(found[1]) ?? wordsIn(found[1]) ?? found[0]);
}

export const inertia: Decoder = {
  protocol: "inertia",
  ending(call, { json }) {
    const { component, props, url, flash } = fieldsOf(json);
    if (typeof component !== "string" || !isFields(props) || typeof url !== "string") return undefined;
    if (call.isRead) return ACCEPTED;
    if (isSomething(props.errors)) return refused(wordsIn(props.errors));
    return refusalInNotices(flash) ?? refusalInNotices(props.flash) ?? redirected(call, url);
  },
};

const isLivewire = (json: unknown): boolean => itemsOf(at(json, "components")).some((each) => at(each, "snapshot"));
const errorsOf = (component: unknown): unknown =>
  at(jsonIn(stringOf(at(component, "snapshot")) ?? ""), "memo", "errors");

function endingOfComponent(call: Call, sent: unknown, errors: unknown, effects: Fields): Ending {
  // Errors stay from one request to the next, and say nothing of one that only sets a property.
  const isOld = itemsOf(at(sent, "calls")).length === 0 && wordsIn(errorsOf(sent)) === wordsIn(errors);
  if (isSomething(errors) && !isOld) return refused(wordsIn(errors));
  if (typeof effects.redirect === "string") return redirected(call, effects.redirect);
  const events = Object.fromEntries(
    itemsOf(effects.dispatches).map((each) => [stringOf(at(each, "name")), at(each, "params")]),
  );
  const endings = [
    ...itemsOf(effects.returns).map((value) => endingOfAction(value, call)),
    endingOfUpdate(stringOf(effects.html) ?? ""),
  ];
  return refusalInNotices(events) ?? endings.find(isFailure) ?? endingOfAll(endings);
}

export const livewire: Decoder = {
  protocol: "livewire",
  operation({ json }) {
    const calls = itemsOf(at(json, "components")).flatMap((each) => itemsOf(at(each, "calls")));
    return isLivewire(json) ? { name: namesOf(calls.map((each) => at(each, "method"))), isRead: false } : undefined;
  },
  ending(call, { json }) {
    const { components, serverMemo, effects } = fieldsOf(json);
    // Version 2 sends one component at a time.
    if (isFields(serverMemo)) return endingOfComponent(call, undefined, serverMemo.errors, fieldsOf(effects));
    if (!isLivewire(json)) return undefined;
    const sent = itemsOf(at(call.json, "components"));
    const endings = itemsOf(components).map((each, index) =>
      endingOfComponent(call, sent[index], errorsOf(each), fieldsOf(at(each, "effects"))),
    );
    return endings.find(isFailure) ?? endingOfAll(endings);
  },
};

export const turboStream: Decoder = {
  protocol: "turbo-stream",
  ending: (_, { type, text, bytes }) =>
    type === "text/vnd.turbo-stream.html" && bytes ? endingOfUpdate(text) : undefined,
};

function eventsIn({ headers }: Answer): Fields {
  const triggers = ["hx-trigger", "hx-trigger-after-swap", "hx-trigger-after-settle"].map(
    (name) => headers[name] ?? "",
  );
  const byName = (names: string) => Object.fromEntries(names.split(",").map((name) => [name.trim(), true]));
  return Object.assign({}, ...triggers.map((each) => jsonIn(each) ?? byName(each)).filter(isFields));
}

export const htmx: Decoder = {
  protocol: "htmx",
  ending: (_, answer) =>
    refusalInNotices(eventsIn(answer)) ?? (answer.headers["hx-refresh"] === "true" ? ACCEPTED : undefined),
};
