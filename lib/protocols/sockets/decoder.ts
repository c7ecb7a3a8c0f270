import { isUtf8 } from "node:buffer";
import { isFailure } from "../endings.ts";
import type { Ending, Frame, SocketMessage } from "../types.ts";
import { jsonIn, textOf } from "../values.ts";

/** A larger frame is not looked into. */
export const LARGEST_FRAME = 4 * 1024 * 1024;

export interface Packet {
  /** Empty for a binary frame that is not text. */
  text: string;
  json: unknown;
  /** Present for a binary frame. */
  bytes?: Uint8Array;
}

export interface Message extends Omit<SocketMessage, "protocol" | "endingIn"> {
  endingIn(received: Packet): Ending | undefined;
}

export interface SocketDecoder {
  protocol: string;
  /** Nothing for a frame that is not of its protocol. */
  messages(sent: Packet, url: string): Message[] | undefined;
}

export function packetOf(frame: Frame): Packet {
  const bytes = typeof frame === "string" ? undefined : frame;
  const isText = frame.length <= LARGEST_FRAME && (!bytes || isUtf8(bytes));
  const text = isText ? textOf(frame) : "";
  return { text, json: jsonIn(text), bytes };
}

export const CONTROL: Message = { isControl: true, isRead: true, endingIn: () => undefined };

export const write = (name: string | undefined, endingIn: Message["endingIn"]): Message => ({
  name,
  isControl: false,
  isRead: false,
  endingIn,
});

export const read = (name: string | undefined, endingIn: Message["endingIn"]): Message => ({
  ...write(name, endingIn),
  isRead: true,
});

/** What the first of several says, or a later one that reports a failure. */
export function answerAmong<T>(received: T[], endingIn: (each: T) => Ending | undefined): Ending | undefined {
  const endings = received.map(endingIn);
  return endings.find(isFailure) ?? endings.find((ending) => ending?.state === "accepted") ?? endings.find(Boolean);
}

/** The most messages that are read from one frame. */
export const MOST_MESSAGES = 100;
