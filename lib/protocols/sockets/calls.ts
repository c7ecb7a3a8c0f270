// Protocols of JSON messages, in which a reply has its call's id.
import { ACCEPTED, failed, refused, UNREADABLE } from "../endings.ts";
import { endingOfGraphql, graphqlOperation } from "../graphql.ts";
import { endingOfAction, endingOfError, endingOfResult, wordsIn } from "../json.ts";
import { endingOfRedirect } from "../redirects.ts";
import { endingOfReply, endingOfTrpc } from "../rpc.ts";
import type { Ending } from "../types.ts";
import { at, type Fields, fieldsOf, isFields, jsonIn, nameOf, oneOrMany, stringOf } from "../values.ts";
import { answerAmong, CONTROL, type Message, MOST_MESSAGES, read, type SocketDecoder, write } from "./decoder.ts";
import { echoOf } from "./echo.ts";
import { answerTo, isControl, kindOf } from "./plain.ts";

export const graphqlSocket: SocketDecoder = {
  protocol: "graphql",
  messages({ json }, url) {
    const { id, type, payload } = fieldsOf(json);
    // A task is completed and a timer stopped in the same words, so these count only at GraphQL's address.
    const isEnd = (type === "complete" || type === "stop") && !payload && /graphql|gql|subscriptions/i.test(url);
    if (type === "connection_init" || isEnd) return [CONTROL];
    const operation = (type === "subscribe" || type === "start") && graphqlOperation(payload);
    if (!operation) return undefined;
    const endingIn: Message["endingIn"] = ({ json: received }) => {
      const reply = fieldsOf(received);
      if (reply.id !== id || !reply.payload) return undefined;
      const result = reply.type === "error" ? { errors: oneOrMany(reply.payload) } : reply.payload;
      return endingOfGraphql([result], { ...operation, verb: operation.name, json: payload });
    };
    return [{ ...operation, isControl: false, endingIn }];
  },
};

function rpcMessage(call: Fields): Message {
  const { id, method, params } = call;
  const path = /^(?:query|mutation|subscription)$/.test(stringOf(method) ?? "")
    ? nameOf(at(params, "path"))
    : undefined;
  if (method === "subscription.stop" || isControl({ kind: stringOf(method), value: params })) return CONTROL;
  const asked = { isRead: path !== undefined && method !== "mutation", verb: path ?? nameOf(method), json: params };
  const endingIn = (reply: unknown) =>
    at(reply, "id") === id && !at(reply, "method") ? (path ? endingOfTrpc : endingOfReply)(reply, asked) : undefined;
  return (asked.isRead ? read : write)(asked.verb, ({ json }) => answerAmong(oneOrMany(json), endingIn));
}

/** JSON-RPC, and tRPC, which names its procedure in the parameters. */
export const rpcSocket: SocketDecoder = {
  protocol: "json-rpc",
  messages({ json }) {
    const calls = oneOrMany(json).slice(0, MOST_MESSAGES).map(fieldsOf);
    const isCall = ({ id, method, jsonrpc, params }: Fields) =>
      id !== undefined && (jsonrpc ? method : method === "subscription.stop" || (method && at(params, "path")));
    return calls.length > 0 && calls.every(isCall) ? calls.map(rpcMessage) : undefined;
  },
};

export const meteor: SocketDecoder = {
  protocol: "ddp",
  messages({ json }) {
    const { msg, id, method, params, version } = fieldsOf(json);
    if (
      msg === "ping" ||
      msg === "pong" ||
      (msg === "connect" && version) ||
      (id && (msg === "sub" || msg === "unsub"))
    )
      return [CONTROL];
    if (msg !== "method") return undefined;
    const verb = nameOf(method);
    const isReply = (reply: unknown) => at(reply, "msg") === "result" && at(reply, "id") === id;
    return [
      write(verb, ({ json: reply }) =>
        isReply(reply) ? endingOfReply({ result: null, ...fieldsOf(reply) }, { verb, json: params }) : undefined,
      ),
    ];
  },
};

export const shareDb: SocketDecoder = {
  protocol: "sharedb",
  messages({ json }) {
    const { a: action, c, d, seq, id, ch, b, protocol } = fieldsOf(json);
    if (action !== "op" || !c) {
      const isOwn =
        /^(?:hs|b?[fsu]|q[fsu]|n[ft]|p[psu]?)$/.test(stringOf(action) ?? "") && (c ?? ch ?? b ?? protocol ?? id);
      return isOwn ? [CONTROL] : undefined;
    }
    const endingIn: Message["endingIn"] = ({ json: received }) => {
      const reply = fieldsOf(received);
      if (reply.a !== "op" || reply.c !== c || reply.d !== d || reply.seq !== seq) return undefined;
      // Somebody else's change may have the same number, but comes with its content.
      return reply.error ? endingOfError(reply.error) : (reply.op ?? reply.create ?? reply.del) ? undefined : ACCEPTED;
    };
    return [write(nameOf(c), endingIn)];
  },
};

/** Version 2 of the format is a list, and version 1 has names. */
function phoenixMessage(json: unknown): Fields | undefined {
  const [, ref, topic, event, payload] = Array.isArray(json) && json.length === 5 ? json : [];
  const message = isFields(json) ? json : { ref, topic, event, payload };
  return typeof message.topic === "string" &&
    typeof message.event === "string" &&
    message.ref !== undefined &&
    message.payload !== undefined
    ? message
    : undefined;
}

/** LiveView replies "ok" to every event that did not crash, with what to draw. A form's errors are drawn like all else. */
function endingOfLiveView(response: unknown, url: string, name?: string): Ending {
  const location = stringOf(at(response, "redirect", "to") ?? at(response, "live_redirect", "to"));
  if (location) return endingOfRedirect(location, { url, name });
  const diff = at(response, "diff");
  if (diff === undefined) return ACCEPTED;
  return isFields(at(diff, "r")) ? endingOfAction(at(diff, "r"), { verb: name }) : UNREADABLE;
}

export const phoenix: SocketDecoder = {
  protocol: "phoenix",
  messages({ json }, url) {
    const sent = phoenixMessage(json);
    if (!sent) return undefined;
    const { ref, topic, event, payload } = sent;
    const isLiveView = stringOf(topic)?.startsWith("lv:");
    const kind = nameOf(isLiveView && event === "event" ? at(payload, "event") : event);
    const isOwn = /^(?:phx_\w+|heartbeat|access_token|cids_\w+|live_patch)$/.test(stringOf(event) ?? "");
    if (isOwn || isControl({ kind, value: payload })) return [CONTROL];
    // A channel need not reply, and may broadcast instead.
    const echo = echoOf({ kind, value: payload });
    const endingIn: Message["endingIn"] = (received) => {
      const reply = phoenixMessage(received.json);
      if (!reply || reply.topic !== topic) return undefined;
      if (reply.event === "phx_error") return failed();
      if (reply.event !== "phx_reply")
        return isLiveView ? undefined : echo({ kind: stringOf(reply.event), value: reply.payload });
      if (reply.ref !== ref) return undefined;
      const { status, response } = fieldsOf(reply.payload);
      if (status !== "ok") return refused(wordsIn(response));
      return isLiveView
        ? endingOfLiveView(response, url, kind)
        : endingOfResult(response, { verb: kind, json: payload });
    };
    return [write(kind, endingIn)];
  },
};

export const actionCable: SocketDecoder = {
  protocol: "action-cable",
  messages({ json }) {
    const { command, identifier, data } = fieldsOf(json);
    if (typeof command !== "string" || typeof identifier !== "string") return undefined;
    const value = jsonIn(stringOf(data) ?? "");
    const kind = kindOf(value);
    if (command !== "message" || isControl({ kind, value })) return [CONTROL];
    const answers = answerTo(value, kind);
    const endingIn: Message["endingIn"] = ({ json: received }) => {
      const reply = fieldsOf(received);
      if (reply.type === "reject_subscription")
        return reply.identifier === identifier ? refused("reject_subscription") : undefined;
      return reply.identifier ? answers(reply.message) : undefined;
    };
    return [write(kind, endingIn)];
  },
};
