import { once } from "node:events";
import { createServer } from "node:http";
import { create, createFileRegistry } from "@bufbuild/protobuf";
import { FileDescriptorProtoSchema } from "@bufbuild/protobuf/wkt";
import { Code, ConnectError, createClient } from "@connectrpc/connect";
import { connectNodeAdapter } from "@connectrpc/connect-node";
import { createConnectTransport, createGrpcWebTransport } from "@connectrpc/connect-web";
import { createTRPCClient, createWSClient, httpBatchLink, httpBatchStreamLink, httpLink, wsLink } from "@trpc/client";
import { initTRPC, TRPCError } from "@trpc/server";
import { createHTTPServer } from "@trpc/server/adapters/standalone";
import { applyWSSHandler } from "@trpc/server/adapters/ws";
import jayson from "jayson";
import * as soapLibrary from "soap";
import superjson from "superjson";
import { WebSocket, WebSocketServer } from "ws";
import xmlrpcLibrary from "xmlrpc";
import { capture, listen, versionsOf } from "./recorder.ts";

const called = (call) => new Promise((resolve) => call(resolve));

export async function jsonrpc() {
  const methods = new jayson.Server({
    add: (_, done) => done(null, { id: 4 }),
    deny: (_, done) => done({ code: 403, message: "Not allowed" }),
    soft: (_, done) => done(null, { success: false, message: "No stock" }),
  });
  const server = methods.http();
  methods.websocket({ wss: new WebSocketServer({ server }) });
  await capture("jsonrpc", versionsOf("jayson"), await listen(server), async (origin, record) => {
    const client = jayson.Client.http({ host: "127.0.0.1", port: new URL(origin).port });
    for (const name of ["add", "deny", "soft"])
      await record(name, () => called((done) => client.request(name, ["Milk"], done)));
    await record("batch", () =>
      called((done) => client.request([client.request("add", []), client.request("deny", [])], done)),
    );
    const socket = jayson.Client.websocket({ url: origin.replace("http", "ws") });
    await once(socket.ws, "open");
    await record("socket", () =>
      Promise.all(["add", "deny"].map((name) => called((done) => socket.request(name, [], done)))),
    );
  });
}

export async function xmlrpc() {
  const server = xmlrpcLibrary.createServer({ host: "127.0.0.1", port: 0 });
  server.on("add", (_, __, done) => done(null, 4));
  server.on("deny", (_, __, done) => done({ faultCode: 403, faultString: "Not allowed" }));
  await once(server.httpServer, "listening");
  await capture("xmlrpc", versionsOf("xmlrpc"), server.httpServer.address().port, async (origin, record) => {
    for (const name of ["add", "deny"])
      await record(name, () => called((done) => xmlrpcLibrary.createClient(origin).methodCall(name, ["Milk"], done)));
  });
}

export async function soap() {
  const each = (write) => ["Add", "Deny"].map(write).join("");
  const wsdl = `<definitions targetNamespace="urn:list" xmlns="http://schemas.xmlsoap.org/wsdl/" xmlns:soap="http://schemas.xmlsoap.org/wsdl/soap/" xmlns:tns="urn:list" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
    <message name="Item"><part name="name" type="xsd:string"/></message>
    <portType name="List">${each((name) => `<operation name="${name}"><input message="tns:Item"/><output message="tns:Item"/></operation>`)}</portType>
    <binding name="Bound" type="tns:List"><soap:binding style="rpc" transport="http://schemas.xmlsoap.org/soap/http"/>
    ${each((name) => `<operation name="${name}"><soap:operation soapAction="urn:list/${name}"/><input><soap:body use="literal"/></input><output><soap:body use="literal"/></output></operation>`)}</binding>
    <service name="Lists"><port binding="tns:Bound" name="Port"><soap:address location="http://127.0.0.1/soap"/></port></service></definitions>`;
  const server = createServer();
  const Deny = () => {
    throw { Fault: { faultcode: "soap:Client", faultstring: "Not allowed" } };
  };
  const port = await listen(server);
  await called((done) =>
    soapLibrary.listen(server, "/soap", { Lists: { Port: { Add: (item) => item, Deny } } }, wsdl, done),
  );
  await capture("soap", versionsOf("soap"), port, async (origin, record) => {
    const client = await soapLibrary.createClientAsync(`${origin}/soap?wsdl`, { endpoint: `${origin}/soap` });
    for (const name of ["Add", "Deny"]) await record(name, () => client[`${name}Async`]({ name: "Milk" }));
  });
}

async function captureTrpc(file, transformer) {
  const { router: routerOf, procedure } = initTRPC.create({ transformer, isDev: false });
  const router = routerOf({
    jobs: procedure.query(() => [{ id: 1, status: "failed" }]),
    item: { add: procedure.mutation(() => ({ id: 4, at: new Date(0) })) },
    deny: procedure.mutation(() => Promise.reject(new TRPCError({ code: "FORBIDDEN", message: "Not allowed" }))),
    crash: procedure.mutation(() => Promise.reject(new Error("Disk full"))),
    soft: procedure.mutation(() => ({ success: false, message: "No stock" })),
  });
  const server = createHTTPServer({ router, basePath: "/api/trpc/" });
  applyWSSHandler({ router, wss: new WebSocketServer({ server }) });
  await capture(
    file,
    versionsOf("@trpc/server", "@trpc/client", "superjson"),
    await listen(server),
    async (origin, record) => {
      const url = `${origin}/api/trpc`;
      const client = createWSClient({
        url: url.replace("http", "ws"),
        WebSocket,
        lazy: { enabled: true, closeMs: 100 },
      });
      for (const [name, link] of Object.entries({
        single: httpLink,
        batch: httpBatchLink,
        stream: httpBatchStreamLink,
        socket: wsLink,
      })) {
        const api = createTRPCClient({ links: [link({ url, transformer, client })] });
        await record(name, async () => {
          await api.jobs.query();
          for (const each of [api.item.add, api.deny, api.crash, api.soft])
            await Promise.allSettled([each.mutate({ name: "Milk" })]);
          if (name !== "single") await Promise.allSettled([api.item.add.mutate(), api.deny.mutate()]);
        });
      }
    },
  );
}

export const trpc = () => captureTrpc("trpc");
export const superjsonTrpc = () => captureTrpc("trpc-superjson", superjson);

export async function connect() {
  const method = (name, serverStreaming) => ({
    name,
    inputType: ".shop.Item",
    outputType: ".shop.Item",
    serverStreaming,
  });
  const file = create(FileDescriptorProtoSchema, {
    name: "shop.proto",
    package: "shop",
    syntax: "proto3",
    messageType: [{ name: "Item", field: [{ name: "name", jsonName: "name", number: 1, type: 9 }] }],
    service: [{ name: "List", method: [method("Add"), method("Deny"), method("Import", true)] }],
  });
  const service = createFileRegistry(file, () => undefined).getService("shop.List");
  const routes = (router) =>
    router.service(service, {
      add: (item) => item,
      deny: () => Promise.reject(new ConnectError("Not allowed", Code.PermissionDenied)),
      async *import(item) {
        yield item;
        throw new ConnectError("Disk full", Code.Internal);
      },
    });
  const port = await listen(createServer(connectNodeAdapter({ routes })));
  await capture(
    "connect",
    versionsOf("@connectrpc/connect-node", "@connectrpc/connect-web"),
    port,
    async (baseUrl, record) => {
      const transports = {
        "gRPC-web": createGrpcWebTransport({ baseUrl }),
        "Connect, JSON": createConnectTransport({ baseUrl }),
        "Connect, binary": createConnectTransport({ baseUrl, useBinaryFormat: true }),
      };
      for (const [name, transport] of Object.entries(transports))
        await record(name, async () => {
          const client = createClient(service, transport);
          await client.add({ name: "Milk" });
          await Promise.allSettled([client.deny({})]);
          await Array.fromAsync(client.import({ name: "Milk" }));
        });
    },
  );
}
