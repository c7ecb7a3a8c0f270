// The one gate behind `writes` and `fault`. It fails closed: while it is shut, what is not known to be a read stays here.
import type { Fault, Release, WriteMode } from "../../contract/browsing/writes.ts";
import { type Entry, isCaused } from "../../ledger/ledger.ts";
import { secretsInAddresses, secretsInText } from "../../secrets/gather.ts";
import { hideSecrets } from "../../secrets/hide.ts";
import { end } from "../page/exchange.ts";
import type { Exchange } from "../page/journal.ts";
import { ledgerNow } from "../page/ledger.ts";
import type { Page } from "../page/page.ts";

/** An HTTP request or a socket's message, stopped on its way out. */
export interface Stopped {
  exchange: Exchange;
  body: string;
  /** False if the page no longer wants it sent. */
  send(): Promise<boolean>;
  drop(): Promise<unknown>;
  spoil(fault: Fault): Promise<unknown>;
}

const MOST_HELD = 20;
const LONGEST_BODY = 2000;
const SEARCHED_FOR_SECRETS = 100_000;

export class Gate {
  mode: WriteMode | Fault = "send";
  /** How many writes it has kept from the server. */
  stopped = 0;
  /** For the late writes of an action that ran while it was shut. */
  #lastShut: "block" | "hold" | undefined;
  readonly #page: Page;
  readonly #held = new Map<Exchange, Stopped>();
  /** Those that an answer has shown. No other is released. */
  readonly #shown = new WeakSet<Exchange>();

  constructor(page: Page) {
    this.#page = page;
  }

  set(mode: Gate["mode"]): void {
    this.mode = mode;
    if (mode === "block" || mode === "hold") this.#lastShut = mode;
  }

  get isShut(): boolean {
    return this.mode === "block" || this.mode === "hold";
  }

  get hasBeenShut(): boolean {
    return this.#lastShut !== undefined;
  }

  async decide(write: Stopped): Promise<unknown> {
    const { exchange } = write;
    const mode = (!this.isShut && exchange.isOfGatedAction && this.#lastShut) || this.mode;
    if (mode === "send") return write.send();
    const entry = ledgerNow(this.#page).requests.find(({ id }) => id === exchange.id);
    // A service worker's copy is in the ledger under the page's request.
    const isWanted = !entry || isCaused(entry) || (!!exchange.isOfGatedAction && entry.cause !== "incidental");
    if (mode !== "block" && mode !== "hold") {
      if (entry && isKnownRead(entry)) return write.send();
      if (isWanted || mode === "lose-reply") return isWanted ? this.#spoil(write, mode) : write.send();
    }
    this.stopped++;
    const text = write.body.slice(0, SEARCHED_FOR_SECRETS);
    const secrets = [...this.#page.secrets.list(), ...secretsInText(text, { wasSent: true })];
    exchange.body = shown(text, secrets);
    exchange.query = shown(URL.parse(exchange.url)?.search ?? "", [...secrets, ...secretsInAddresses(exchange.url)]);
    if (mode !== "hold" || !isWanted || this.#held.size >= MOST_HELD) return this.#block(write);
    exchange.gate = "held";
    this.#held.set(exchange, write);
    this.#page.journal.held.add(exchange);
    return this.#page.journal.wake();
  }

  #spoil(write: Stopped, fault: Fault): Promise<unknown> {
    write.exchange.gate = "spoiled";
    if (fault !== "lose-reply") this.stopped++;
    return write.spoil(fault);
  }

  #block({ exchange, drop }: Stopped): Promise<unknown> {
    this.#forget(exchange);
    end(exchange, this.#page.journal, { gate: "blocked" });
    return drop();
  }

  #forget(exchange: Exchange): void {
    this.#held.delete(exchange);
    this.#page.journal.held.delete(exchange);
  }

  /** The page has given them up, or is gone. */
  async dropAbandoned(): Promise<void> {
    const abandoned = [...this.#held.values()].filter(({ exchange }) => exchange.endedAt !== undefined);
    await Promise.all(abandoned.map((write) => this.#block(write)));
  }

  show(ids: string[]): void {
    for (const exchange of this.#held.keys()) if (ids.includes(exchange.id)) this.#shown.add(exchange);
  }

  /** Answers with what it has let go of. Each leaves the list before it is sent, so none is sent twice. */
  async release(how: Release, only?: string[]): Promise<Exchange[]> {
    const writes = [...this.#held.values()].filter(
      ({ exchange }) => this.#shown.has(exchange) && (only?.includes(exchange.id) ?? true),
    );
    const { journal } = this.#page;
    for (const { exchange } of writes) {
      this.#forget(exchange);
      Object.assign(exchange, { step: journal.step, ambient: undefined, startedAt: Date.now() });
      if (!journal.requests.includes(exchange)) journal.add("requests", exchange);
    }
    for (const write of writes) {
      const { body, query } = write.exchange;
      Object.assign(write.exchange, { gate: undefined, body: undefined, query: undefined });
      if (how === "send" && (await write.send())) continue;
      Object.assign(write.exchange, { body, query });
      await this.#block(write);
    }
    return writes.map(({ exchange }) => exchange);
  }
}

/** Whoever decides on a write must see that there is more of it. */
function shown(text: string, secrets: string[]): string | undefined {
  const hidden = hideSecrets(text, secrets);
  return hidden.length > LONGEST_BODY ? `${hidden.slice(0, LONGEST_BODY - 1).toWellFormed()}…` : hidden || undefined;
}

/** A name alone does not make it one: the page must have asked there as it loaded. */
const isKnownRead = ({ kind, atLoad }: Entry): boolean => kind === "read" && atLoad.length > 0;
