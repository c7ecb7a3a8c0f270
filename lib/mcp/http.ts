import {
  createMcpHandler,
  isLegacyRequest,
  type Server,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";

/** Answers one message that has been read, in whichever revision of the protocol it is, and remembers nothing. */
export async function answerMessage(server: Server, received: Request, parsedBody: object): Promise<Response> {
  // No stream is ever kept open, so a client need not say that it would take one.
  const headers = new Headers(received.headers);
  headers.set("accept", "application/json, text/event-stream");
  headers.set("content-type", "application/json");
  const request = new Request(received.url, { method: "POST", headers });
  try {
    if (!(await isLegacyRequest(request, parsedBody)))
      return await createMcpHandler(() => server, { legacy: "reject" }).fetch(request, { parsedBody });
    // The handler's own way with the revisions up to 2025 answers in event streams, and callers rely on JSON.
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    await server.connect(transport);
    return await transport.handleRequest(request, { parsedBody });
  } finally {
    await server.close();
  }
}
