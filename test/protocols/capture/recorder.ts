// A proxy between a real client and a real server, which keeps what passes.
import { isUtf8 } from "node:buffer";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request as send } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket, WebSocketServer } from "ws";

const KEPT_HEADERS = /^(?:content-type|location|referer|soapaction|next-action|(?:x|hx|grpc|connect|trpc)-.*)$/;
const NOISE = /^x-(?:powered-by|couch|correlation|nextjs|signalr|requested|user-agent)/;
const QUIET_MS = 400;

export async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  return server.address().port;
}

export const versionsOf = (...names) =>
  names.map((name) => `${name}@${JSON.parse(readFileSync(`node_modules/${name}/package.json`, "utf8")).version}`);

const kept = (bytes, isBinary = !isUtf8(bytes) || bytes.includes(0)) =>
  isBinary ? { base64: bytes.toString("base64") } : String(bytes);
const headersOf = ({ headers }) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => KEPT_HEADERS.test(name) && !NOISE.test(name)));

/** `play` gets the proxy's address, and `record(name, act)`, which keeps the traffic of `act` as one case. */
export async function capture(file, libraries, port, play) {
  const cases = {};
  let events = [];
  const proxy = createServer(async (incoming, outgoing) => {
    const { method, url, headers } = incoming;
    const body = Buffer.concat(await incoming.toArray());
    delete headers["accept-encoding"];
    const onward = send({ host: "127.0.0.1", port, method, path: url, headers }, async (answer) => {
      const chunks = [];
      answer.on("data", (chunk) => chunks.push(chunk)).pipe(outgoing.writeHead(answer.statusCode, answer.headers));
      await once(answer, "end");
      if (/\.(?:js|css|ico)$/.test(url)) return;
      events.push({
        request: { method, url: origin + url, headers: headersOf(incoming), body: kept(body) },
        response: { status: answer.statusCode, headers: headersOf(answer), body: kept(Buffer.concat(chunks)) },
      });
    });
    onward.on("error", () => outgoing.destroy()).end(body);
  });
  new WebSocketServer({ server: proxy }).on("connection", (client, { url, headers }) => {
    const target = `ws://127.0.0.1:${port}${url}`;
    const server = new WebSocket(target, client.protocol || [], { headers: { host: headers.host }, origin });
    const opened = once(server, "open");
    client.on("message", async (data, binary) => {
      events.push({ url: origin.replace("http", "ws") + url, sent: kept(data, binary) });
      await opened;
      server.send(data, { binary });
    });
    server.on("message", (data, binary) => {
      events.push({ received: kept(data, binary) });
      client.send(data, { binary });
    });
    server.on("close", () => client.close());
    client.on("close", () => server.close());
  });
  const origin = `http://127.0.0.1:${await listen(proxy)}`;
  await play(origin, async (name, act) => {
    await sleep(QUIET_MS);
    events = [];
    // The client's own view of a refusal is printed, as a check on the case's name.
    await Promise.try(act).catch((error) => console.log(`${file}: ${name}: ${String(error?.message).slice(0, 80)}`));
    await sleep(QUIET_MS);
    cases[name] = events.splice(0);
  });
  const text = JSON.stringify({ libraries, cases }).replaceAll(new URL(origin).host, "app.test");
  writeFileSync(`${process.env.CAPTURED}/${file}.json`, text.replaceAll(process.cwd(), ""));
}
