// All that is needed of a DevTools client, so that a page can be driven over ours or over somebody else's.
import type { Protocol } from "puppeteer-core";
import type { Events, Send } from "./puppeteer.ts";

export type { Protocol };

/** Speaks to one target: the browser, a tab or a worker. */
export interface Session {
  send: Send;
  on<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): unknown;
  off<Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void): unknown;
}

/** The browser's own session, and the way to those of the targets that it has attached. */
export interface Connection extends Session {
  session(id: string): Session | null;
}

/** A connection to a browser that somebody else runs. Closing it leaves the browser open. */
export interface Link {
  connection: Connection;
  close(): Promise<void>;
}
