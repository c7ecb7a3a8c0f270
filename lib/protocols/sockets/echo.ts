// A message without an id is answered by its echo: the server tells everybody what it has taken, the sender too.
import { isFailure, refused } from "../endings.ts";
import { endingOfJson } from "../json.ts";
import { endingOfText } from "../text.ts";
import type { Ending } from "../types.ts";
import { type Leaf, leavesOf } from "../values.ts";

/** The fields that say what kind of message it is. */
export const KIND_FIELDS = ["method", "type", "event", "action", "op", "command", "cmd", "kind", "t"];
/** Where it goes, who sends it and when. Other people's messages have these too, and an echo may not. */
const ROUTING =
  /^(?:jsonrpc|v|version|seq|ref|room|channel|topic|board|doc|user(?:name)?|sender|author|from|nonce|(?:\w*_)?(?:id|token|at)|time(?:stamp)?|ts|date)$/i;
const ROUTING_SUFFIX = /[a-z](?:I[dD]|Token|At)$/;
const REMOVES = /delet|remov|destroy|clear/i;
const REFUSES = /error|fail|reject|denied|invalid/i;
const PRESENCE = /^(?:\w+[.:_-])?(?:presence|cursor|typing|awareness|(?:mouse|pointer)[_-]?move)/i;
const ACKNOWLEDGES = /^(?:ack(?:nowledged?)?|accept(?:ed)?(?:[_-]\w+)?|ok)$/i;
const NAMES_MESSAGE = /(?:^|_)(?:id|ref|seq|nonce|to)$|[a-z](?:Id|To)$/;
const IN_TURN: Ending = { state: "accepted", inTurn: true };
const MOST_LEAVES = 200;
const SHORTEST_TEXT = 2;

const isKind = ([name]: Leaf): boolean => KIND_FIELDS.includes(name);
const isContent = (leaf: Leaf): boolean => !isKind(leaf) && !ROUTING.test(leaf[0]) && !ROUTING_SUFFIX.test(leaf[0]);

export const hasContent = (value: unknown): boolean => leavesOf(value).some(isContent);
export const isPresence = (kind = ""): boolean => PRESENCE.test(kind.slice(0, 100));

/** A message and, where its protocol keeps that outside it, its kind. */
export interface Said {
  kind?: string;
  value: unknown;
}

/** A server says this only to the sender. "Saved" or "updated" may be news of somebody else's. */
function isBareAcknowledgement({ kind = "", value }: Said): boolean {
  const leaves = leavesOf(value).take(MOST_LEAVES).toArray();
  if (leaves.some(([name]) => NAMES_MESSAGE.test(name)) || isFailure(endingOfJson(value))) return false;
  const isJustOk = leaves.length === 1 && /^(?:ok,true|success,true|status,ok)$/i.test(String(leaves[0]));
  return (
    isJustOk || [kind, ...leaves.filter(isKind).map(([, each]) => String(each))].some((each) => ACKNOWLEDGES.test(each))
  );
}

/** Makes the test of whether a received message echoes this one. */
export function echoOf(sent: Said): (received: Said) => Ending | undefined {
  const leaves = leavesOf(sent.value).take(MOST_LEAVES).toArray();
  const content = leaves.filter(isContent);
  const texts = content.filter(([, value]) => typeof value === "string" && value.length >= SHORTEST_TEXT);
  const asked = { verb: sent.kind, json: sent.value, text: texts.map(([, value]) => value).join("\n") };
  return ({ kind, value }) => {
    if (isPresence(kind) || leaves.length === 0) return undefined;
    const heard = new Map<unknown, Set<string>>(leaves.map(([, each]) => [each, new Set()]));
    for (const [name, each] of leavesOf(value)) heard.get(each)?.add(name);
    // A text is telling under any name. A number or a flag is so only under its own.
    const isHeard = ([name, each]: Leaf) =>
      typeof each === "string" ? heard.get(each)?.size : heard.get(each)?.has(name);
    const isWhole = kind === sent.kind && leaves.every(isHeard);
    // A list that still holds what was to be removed is no echo.
    const isRetold =
      texts.length > 0 && content.every(isHeard) && REMOVES.test(sent.kind ?? "") === REMOVES.test(kind ?? "");
    if (!isWhole && !isRetold) return isBareAcknowledgement({ kind, value }) ? IN_TURN : undefined;
    const ending = endingOfJson(value, asked);
    return !isFailure(ending) && REFUSES.test(kind ?? "") && !REFUSES.test(sent.kind ?? "") ? refused(kind) : ending;
  };
}

/** The same for a text that is not JSON, which a server may put a name or a time round. */
export function echoOfText(sent: string, received: string): Ending | undefined {
  const isEcho = sent === received ? sent !== "" : sent.length > SHORTEST_TEXT && received.includes(sent);
  return isEcho ? endingOfText(received.replace(sent, " ")) : undefined;
}
