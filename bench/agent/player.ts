// A scripted agent. It names a control as a person would, and may use only a ref that an answer has shown it.
import { Client, type Transport } from "@modelcontextprotocol/client";
import { countTokens } from "gpt-tokenizer";

/** The first such control, or the first `after` some text, such as that of its row. */
export interface Target {
  role: string;
  name?: string;
  after?: string;
}

/** What is done on one screen: its fields, and then one click. */
export interface Screen {
  fields?: (Target & { value: string })[];
  click: Target;
}

export interface Tally {
  calls: number;
  /** Of the calls, those that only read a snapshot from its file. */
  reads: number;
  sent: number;
  received: number;
  ms: number;
}

export interface Player extends AsyncDisposable {
  toolTokens: number;
  /** Since it was last taken. */
  takeTally(): Tally;
  call(tool: string, input: Record<string, unknown>): Promise<{ text: string }>;
  open(url: string): Promise<void>;
  goTo(url: string): Promise<void>;
  /** With `shows`, throws unless the answers say that the page then has this text. */
  work(screen: Screen, shows?: string): Promise<void>;
  close(): Promise<void>;
}

const blank = (): Tally => ({ calls: 0, reads: 0, sent: 0, received: 0, ms: 0 });

/** An MCP client that counts what a model would write and read. */
export async function countingClient(transport: Transport) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  let tally = blank();

  function count(sent: string, received: string[], isRead = false): void {
    tally.calls++;
    tally.reads += Number(isRead);
    tally.sent += countTokens(sent);
    tally.received += Math.max(...received.map((text) => countTokens(text)));
  }

  return {
    count,
    toolTokens: countTokens(JSON.stringify((await client.listTools()).tools)),
    takeTally() {
      const taken = tally;
      tally = blank();
      return taken;
    },
    /** A client shows a model the text or the structured content, and the longer of the two is counted. */
    async call<Facts>(name: string, input: Record<string, unknown>): Promise<{ text: string; facts: Facts }> {
      const start = performance.now();
      const { content, structuredContent = {}, isError } = await client.callTool({ name, arguments: input });
      tally.ms += performance.now() - start;
      const text = content.map((part) => (part.type === "text" ? part.text : "")).join("\n");
      if (isError) throw new Error(`${name} failed: ${text}`);
      count(name + JSON.stringify(input), [text, JSON.stringify(structuredContent)]);
      return { text, facts: structuredContent as Facts };
    },
    [Symbol.asyncDispose]: () => client.close(),
  };
}

/** `ref` is the pattern of a ref in `shown`, with the ref itself as its group. */
export function refIn(shown: string, { role, name, after = "" }: Target, ref: string): string | undefined {
  const named = name === undefined ? "" : ` "[^"\\n\\w]*${RegExp.escape(name)}[^"\\n\\w]*(?:\\[\\w\\])?"`;
  const from = shown.indexOf(after);
  const found = from < 0 ? [] : [...shown.slice(from).matchAll(new RegExp(`\\b${role}${named}[^\\n]*?${ref}`, "g"))];
  return found[0]?.[1];
}

export const notShown = (target: Target, shown: string): Error =>
  new Error(`No answer has shown ${JSON.stringify(target)}:\n${shown}`);
