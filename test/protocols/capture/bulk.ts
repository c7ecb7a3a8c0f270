import { createServer } from "node:http";
import { createUIMessageStream, pipeUIMessageStreamToResponse } from "ai";
import { run, serve, writeApp } from "./hosts.ts";
import { capture, listen, versionsOf } from "./recorder.ts";

const post = (url, body, type = "application/json") =>
  fetch(url, {
    method: "POST",
    headers: { "content-type": type },
    body: typeof body === "string" ? body : JSON.stringify(body),
  }).then((answer) => answer.text());

export async function odata() {
  writeApp("odata", {
    "package.json": '{ "cds": { "requires": { "db": false, "auth": "dummy" } } }',
    "srv/shop.cds": "service Shop { entity Items { key ID: Integer; name: String } }",
    "srv/shop.js": `module.exports = (shop) => shop.on("READ", "Items", () => []).on("CREATE", "Items", (call) => call.data.name ? call.data : call.reject(400, "Name is blank"))`,
    "main.js": `const cds = require("@sap/cds"), app = require("express")(); cds.serve("all").in(app).then(() => app.listen(process.env.PORT, "127.0.0.1"))`,
  });
  await capture("odata", versionsOf("@sap/cds"), await serve("node main.js", "odata"), async (origin, record) => {
    const url = `${origin}/odata/v4/shop/$batch`;
    const read = { method: "GET", url: "Items" };
    const [good, bad] = ["Milk", ""].map((name) => ({
      method: "POST",
      url: "Items",
      headers: { "content-type": "application/json" },
      body: { ID: 1, name },
    }));
    const part = ({ method, body }) =>
      `--b\r\nContent-Type: application/http\r\nContent-Transfer-Encoding: binary\r\n\r\n${method} Items HTTP/1.1\r\nContent-Type: application/json\r\n\r\n${JSON.stringify(body) ?? ""}\r\n`;
    for (const [name, requests] of Object.entries({
      reads: [read, read],
      created: [read, good],
      refused: [read, bad],
      partly: [good, bad],
    }))
      await record(name, async () => {
        await post(url, { requests: requests.map((request, id) => ({ id: `${id}`, ...request })) });
        await post(url, `${requests.map(part).join("")}--b--\r\n`, "multipart/mixed; boundary=b");
      });
  });
}

/** Needs `couchdb` on the PATH. */
export async function couchdb() {
  const home = run('dirname "$(dirname "$(readlink -f "$(command -v couchdb)")")"');
  const settings = `[couchdb]\nsingle_node=true\ndatabase_dir=${process.cwd()}/couch/data\nview_index_dir=${process.cwd()}/couch/data\n[admins]\nadmin=admin\n[chttpd]\nbind_address=127.0.0.1\n`;
  writeApp("couch", {
    "vm.args": "-noinput\n",
    "start.sh": `rm -rf data; printf '${settings}port=%s\n' "$PORT" > local.ini
      COUCHDB_ARGS_FILE=$PWD/vm.args COUCHDB_INI_FILES="${home}/etc/default.ini $PWD/local.ini" exec couchdb`,
  });
  const port = await serve("sh start.sh", "couch");
  const admin = { method: "PUT", headers: { authorization: `Basic ${btoa("admin:admin")}` } };
  await fetch(`http://127.0.0.1:${port}/list`, admin);
  await fetch(`http://127.0.0.1:${port}/list/_security`, { ...admin, body: "{}" });
  const { version } = await (await fetch(`http://127.0.0.1:${port}/`)).json();
  await capture("couchdb", [`couchdb@${version}`], port, async (origin, record) => {
    const save = (...ids) => post(`${origin}/list/_bulk_docs`, { docs: ids.map((_id) => ({ _id })) });
    await record("saved", () => save("a", "b"));
    await record("conflict", () => save("a"));
    await record("partly", () => save("c", "a"));
    await record("find", () => post(`${origin}/list/_find`, { selector: {} }));
  });
}

export async function events() {
  const server = createServer(({ url }, response) => {
    const execute = ({ writer }) => {
      writer.write({ type: "text-delta", id: "1", delta: "No error here" });
      if (url === "/broken") throw new Error("Overloaded");
    };
    pipeUIMessageStreamToResponse({
      response,
      stream: createUIMessageStream({ execute, onError: ({ message }) => message }),
    });
  });
  await capture("events", versionsOf("ai"), await listen(server), async (origin, record) => {
    for (const name of ["whole", "broken"]) await record(name, () => post(`${origin}/${name}`, { prompt: "Hello" }));
  });
}
