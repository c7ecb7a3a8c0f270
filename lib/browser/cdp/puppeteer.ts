// The only file that names Puppeteer's internals. They may change in any release, so its version is pinned.
import type { Duplex } from "node:stream";
import type { CDPEvents, ConnectionTransport, KeyInput } from "puppeteer-core";
import { type CDPSession, CDPSessionEvent } from "puppeteer-core/internal/api/CDPSession.js";
import { Connection } from "puppeteer-core/internal/cdp/Connection.js";
import { CdpKeyboard } from "puppeteer-core/internal/cdp/Input.js";
import { _keyDefinitions } from "puppeteer-core/internal/common/USKeyboardLayout.js";
import { PipeTransport } from "puppeteer-core/internal/node/PipeTransport.js";

export type Send = CDPSession["send"];
export type Events = CDPEvents;
export type Keyboard = CdpKeyboard;
export type PipeConnection = Connection;
export type Transport = ConnectionTransport;
export type { KeyInput };

export const KEY_NAMES: string[] = Object.keys(_keyDefinitions);

export const keyCodeOf = (name: KeyInput): number | undefined => _keyDefinitions[name].keyCode;

const NO_TIMEOUT = 0;
const noLogging = () => undefined;

export const connectOver = (transport: Transport): PipeConnection =>
  new Connection("", transport, 0, NO_TIMEOUT, false, undefined, noLogging);

export const connectOverPipes = (write: Duplex, read: Duplex): PipeConnection =>
  connectOver(new PipeTransport(write, read, noLogging));

/** A keyboard only sends commands, so any session will do. */
export const keyboardOver = (session: Pick<CDPSession, "send">): Keyboard => new CdpKeyboard(session as CDPSession);

export function whenDetached(session: Pick<CDPSession, "send">, then: () => void): void {
  (session as CDPSession).once(CDPSessionEvent.Disconnected, then);
}

export const detach = (session: Pick<CDPSession, "send">): Promise<void> => (session as CDPSession).detach();
