import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { Duplex } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { HocuspocusProvider } from "@hocuspocus/provider";
import { Server as Hocuspocus } from "@hocuspocus/server";
import { Aedes } from "aedes";
import { Socket as PhoenixSocket } from "phoenix";
import ShareDB from "sharedb";
import { Connection } from "sharedb/lib/client/index.js";
import { Server } from "socket.io";
import { io } from "socket.io-client";
import sockjsServer from "sockjs";
import SockJS from "sockjs-client";
import { createWebSocketStream, WebSocket, WebSocketServer } from "ws";
import { WebsocketProvider } from "y-websocket";
import * as Y from "yjs";
import { newPage, run, serve, writeApp } from "./hosts.ts";
import { capture, listen, versionsOf } from "./recorder.ts";

const ws = (origin) => origin.replace("http", "ws");
const called = (call) => new Promise((resolve) => call(resolve));

export async function socketio() {
  const server = createServer();
  new Server(server).of(/.*/).on("connection", (socket) => {
    const other = () => socket.emit("cursor", { x: 4 });
    socket.on("add", (_, done) => other() && done({ status: "ok" }));
    socket.on("deny", (_, done) => other() && done({ error: "Not allowed" }));
    socket.on("say", (text) => other() && socket.emit("said", { from: "kim", text }));
    socket.on("lost", other);
  });
  await capture(
    "socketio",
    versionsOf("socket.io", "socket.io-client"),
    await listen(server),
    async (origin, record) => {
      for (const transport of ["websocket", "polling"])
        await record(transport, async () => {
          const socket = io(`${origin}/list`, { transports: [transport], forceNew: true });
          await socket.emitWithAck("add", { name: "Milk", photo: Buffer.from([1, 2, 3]) });
          await socket.emitWithAck("deny", { name: "Eggs" });
          socket.emit("say", "Hello all").emit("lost", "Anybody there");
          await sleep(300);
          socket.close();
        });
    },
  );
}

export async function sharedb() {
  const backend = new ShareDB().use("submit", ({ op }, done) =>
    done(op.op?.[0].oi === "Eggs" ? new Error("Not allowed") : null),
  );
  const server = createServer();
  new WebSocketServer({ server }).on("connection", (socket) => {
    const write = (message, _, done) => socket.send(JSON.stringify(message), done);
    const stream = new Duplex({ objectMode: true, read() {}, write });
    socket.on("message", (data) => stream.push(JSON.parse(data)));
    backend.listen(stream);
  });
  await capture("sharedb", versionsOf("sharedb"), await listen(server), (origin, record) =>
    record("edits", async () => {
      const doc = new Connection(new WebSocket(ws(origin))).get("lists", "a");
      await called((done) => doc.subscribe(done));
      await called((done) => doc.create({}, done));
      for (const oi of ["Milk", "Eggs"]) await called((done) => doc.submitOp([{ p: [oi], oi }], done));
    }),
  );
}

async function editYjs(record, connect) {
  const doc = new Y.Doc();
  const items = doc.getMap("items");
  items.set("Bread", false);
  const providers = [];
  await record("connect with an unsent change", () => providers.push(connect(doc)));
  await record("add", () => items.set("Milk", false));
  await record("replace", () => items.set("Milk", true));
  await record("delete", () => items.delete("Milk"));
  await record("cursor", () => providers[0].awareness.setLocalStateField("x", 4));
}

export async function yjs() {
  writeApp("yjs", { "package.json": "{}" });
  run("[ -d node_modules ] || npm install --prefix . --ignore-scripts yjs@13 y-websocket@2 ws@8", "yjs");
  const port = await serve("HOST=127.0.0.1 node node_modules/y-websocket/bin/server.cjs", "yjs");
  await capture("yjs", [...versionsOf("yjs", "y-websocket"), "y-websocket@2 (server)"], port, (origin, record) =>
    editYjs(record, (doc) => new WebsocketProvider(ws(origin), "list", doc, { WebSocketPolyfill: WebSocket })),
  );
}

export async function hocuspocus() {
  const onAuthenticate = async ({ token, connectionConfig }) => {
    connectionConfig.readOnly = token === "reader";
  };
  const { httpServer } = new Hocuspocus({ onAuthenticate });
  await capture(
    "hocuspocus",
    versionsOf("@hocuspocus/server", "@hocuspocus/provider"),
    await listen(httpServer),
    async (origin, record) => {
      const connect = (document, token) => new HocuspocusProvider({ url: ws(origin), name: token, document, token });
      await editYjs(record, (doc) => connect(doc, "writer"));
      const doc = new Y.Doc();
      connect(doc, "reader");
      await record("read only", () => doc.getMap("items").set("Eggs", false));
    },
  );
}

export async function mqtt() {
  const broker = await Aedes.createBroker();
  const server = createServer((_, response) => response.end());
  new WebSocketServer({ server }).on("connection", (socket, request) =>
    broker.handle(createWebSocketStream(socket), request),
  );
  await capture("mqtt", versionsOf("mqtt", "aedes"), await listen(server), async (origin, record) => {
    const page = await newPage();
    await page.goto(origin);
    await page.evaluate(readFileSync("node_modules/mqtt/dist/mqtt.min.js", "utf8"));
    await record("publish", () =>
      page.evaluate(async (url) => {
        const client = await globalThis.mqtt.connectAsync(url);
        await client.subscribeAsync("heard");
        for (const [topic, qos] of [
          ["once", 1],
          ["exactly", 2],
          ["heard", 0],
          ["unheard", 0],
        ])
          await client.publishAsync(topic, "Milk", { qos });
      }, ws(origin)),
    );
  });
}

/** The client is real. Its server is not on npm, so the replies are written after the serializer in Phoenix's source. */
export async function phoenix() {
  const server = createServer();
  new WebSocketServer({ server }).on("connection", (socket) =>
    socket.on("message", (data) => {
      const [joinRef, ref, topic, event, payload] = JSON.parse(data);
      const send = (...message) => socket.send(JSON.stringify(message));
      send(null, null, topic, "presence_diff", { joins: {}, leaves: {} });
      if (event === "say") return send(null, null, topic, "said", payload);
      const reply =
        event === "deny" ? { status: "error", response: { reason: "Not allowed" } } : { status: "ok", response: {} };
      if (event !== "lost") send(joinRef, ref, topic, "phx_reply", reply);
    }),
  );
  await capture("phoenix", versionsOf("phoenix"), await listen(server), (origin, record) =>
    record("channel", async () => {
      const socket = new PhoenixSocket(`${ws(origin)}/socket`, { transport: WebSocket });
      socket.connect();
      const channel = socket.channel("list:1");
      await called((done) => channel.join().receive("ok", done));
      await called((done) => channel.push("add", { name: "Milk" }).receive("ok", done));
      await called((done) => channel.push("deny", { name: "Eggs" }).receive("error", done));
      channel.push("say", { text: "Hello all" });
      channel.push("lost", { text: "Anybody there" });
    }),
  );
}

/** SockJS is real. Meteor is not on npm, so what it carries is written after the server in Meteor's source. */
export async function sockjs() {
  const server = createServer();
  const onConnection = (socket) =>
    socket.on("data", (data) => {
      const { msg, id, method } = JSON.parse(data);
      if (msg !== "method") return;
      const error = {
        deny: { error: 403, reason: "Not allowed" },
        crash: { error: 500, reason: "Internal server error" },
      }[method];
      socket.write(JSON.stringify({ msg: "added", collection: "logs", id, fields: { error: "Somebody else's" } }));
      socket.write(JSON.stringify({ msg: "result", id, error }));
    });
  sockjsServer
    .createServer({ log() {} })
    .on("connection", onConnection)
    .installHandlers(server, { prefix: "/sockjs" });
  await capture("sockjs", versionsOf("sockjs", "sockjs-client"), await listen(server), (origin, record) =>
    record("meteor", async () => {
      const socket = new SockJS(`${origin}/sockjs`, null, { transports: "websocket" });
      await called((onopen) => Object.assign(socket, { onopen }));
      socket.send(JSON.stringify({ msg: "connect", version: "1", support: ["1"] }));
      for (const [id, method] of ["add", "deny", "crash"].entries())
        socket.send(JSON.stringify({ msg: "method", id: `${id}`, method, params: [] }));
    }),
  );
}
