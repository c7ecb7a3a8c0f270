import { PassThrough, type Readable, type Writable } from "node:stream";
import type { Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import { readMessage } from "./read-message.ts";

export interface StdioConnection {
  /** Resolves once the input has ended. Calls that are under way are still answered, until `close`. */
  inputEnded: Promise<void>;
  close(): Promise<void>;
}

/** Serves one client, in whichever revision of the protocol it opens with. Messages are read as over HTTP. */
export function serveLines(createServer: () => Server, input: Readable, output: Writable): StdioConnection {
  const accepted = new PassThrough();
  const served = serveStdio(createServer, { transport: new StdioServerTransport(accepted, output) });
  async function readAll(): Promise<void> {
    for await (const line of linesOf(input)) {
      if (line.trim() === "") continue;
      const read = readMessage(line);
      if ("refusal" in read) output.write(`${JSON.stringify(read.refusal)}\n`);
      else accepted.write(`${line}\n`);
    }
  }
  return { inputEnded: readAll(), close: () => served.close() };
}

/** Node's readline also ends a line at U+2028, which JSON allows inside a string. */
async function* linesOf(input: Readable): AsyncGenerator<string> {
  let begun = "";
  for await (const chunk of input.setEncoding("utf8") as AsyncIterable<string>) {
    const lines = chunk.split("\n");
    lines[0] = begun + lines[0];
    begun = lines.pop() ?? "";
    yield* lines;
  }
  yield begun;
}
