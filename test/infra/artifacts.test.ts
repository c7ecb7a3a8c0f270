import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json, text } from "node:stream/consumers";
import { GetObjectCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import sharp from "sharp";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { createApp } from "../../lib/api/app.ts";
import { GATEWAY_HOST } from "../../scripts/rehearsal/gateway.ts";
import { invokeSample } from "../../scripts/rehearsal/sample-event.ts";
import { REHEARSAL_KEY, startRehearsal } from "../../scripts/rehearsal/start.ts";
import { synthesize } from "../../scripts/rehearsal/template.ts";
import { listen } from "../egress/loopback.ts";
import { clientFor } from "../support/client.ts";

const NAMES = ["api", "browser", "vision", "jobs", "webhooks"];
const MIB = 2 ** 20;
const PATIENTLY = { timeout: 50_000, interval: 200 };

// Outside the checkout, where no artifact can lean on its node_modules.
const outdir = mkdtempSync(join(tmpdir(), "afterimage-cdk-out-"));
afterAll(() => rmSync(outdir, { recursive: true }));
await synthesize(outdir, { allowHosts: "127.0.0.1" });

const logs = [];
const rehearsal = await startRehearsal(outdir, {
  runtimeClient: process.env.LAMBDA_RUNTIME_CLIENT,
  log: (name, line) => logs.push({ name, line }),
});
afterAll(() => rehearsal[Symbol.asyncDispose]());

describe("what the artifacts hold", () => {
  function filesOf(name) {
    const entries = readdirSync(rehearsal.functionNamed(name).folder, { recursive: true, withFileTypes: true });
    return entries.filter((entry) => !entry.isDirectory()).map((entry) => join(entry.parentPath, entry.name));
  }
  const having = (pattern) => NAMES.filter((name) => filesOf(name).some((file) => pattern.test(file)));
  const mentioning = (pattern) =>
    NAMES.filter((name) =>
      filesOf(name).some((file) => /\.mjs$/.test(file) && pattern.test(readFileSync(file, "utf8"))),
    );

  test.each([
    ["api", 4],
    ["jobs", 4],
    ["webhooks", 2],
    ["vision", 60],
    ["browser", 200],
  ])("%s is under %d MiB, of the 250 that Lambda allows", (name, limit) =>
    expect(filesOf(name).reduce((sum, file) => sum + statSync(file).size, 0)).toBeLessThan(limit * MIB),
  );

  test("Lambda's user can read every file", () =>
    expect(NAMES.flatMap(filesOf).filter((file) => !(statSync(file).mode & 0o004))).toEqual([]));

  test("only browser has Chromium, only vision has OCR, and none has a stand-in", () => {
    expect(having(/assets\/(chromium|fonts)/)).toEqual(["browser"]);
    expect(mentioning(/remote-debugging-pipe/)).toEqual(["browser"]);
    expect(having(/tesseract/)).toEqual(["vision"]);
    expect(having(/\.node$/)).toEqual(having(/sharp-linux-x64.*\.node$/));
    expect(mentioning(/dynalite|fauxqs/)).toEqual([]);
  });
});

describe.runIf(process.platform === "linux" && process.arch === "x64")("the artifacts, running", () => {
  const operator = clientFor(rehearsal.url, REHEARSAL_KEY);
  const follow = (link) => fetch(`${rehearsal.url}/${link.split(`https://${GATEWAY_HOST}/live/`)[1]}`);
  const saving = {
    html: `<button onclick="this.after(' Saved')">Go</button>`,
    steps: [{ action: "click", selector: "button" }],
    expect: [{ type: "text", text: "Saved" }],
  };
  const noise = (side) =>
    sharp(randomBytes(side * side * 3), { raw: { width: side, height: side, channels: 3 } })
      .png()
      .toBuffer();

  test("a gateway event goes in, api invokes browser, and Chromium's PNG comes back streamed", async () => {
    const site = await listen((_, response) => response.end('<body style="background:#0a64c8">'));
    const { status, headers, bytes } = await operator.call("/screenshot", { url: site.url });
    expect([status, headers.get("content-type")], String(bytes.subarray(0, 300))).toEqual([200, "image/png"]);
    const { data, info } = await sharp(bytes).raw().toBuffer({ resolveWithObject: true });
    expect([info.width, info.height, ...data.subarray(0, 3)]).toEqual([1280, 720, 10, 100, 200]);
    expect(rehearsal.calls).toContainEqual(
      expect.objectContaining({ caller: "api", resource: rehearsal.functionNamed("browser").arn }),
    );
  });

  test("Chromium is frozen between calls, and the same one serves the next", async () => {
    const { processes } = rehearsal.functionNamed("browser");
    async function browsersAfterCall() {
      await operator.ok("/inspect", { html: "<p>" });
      await expect.poll(() => processes().filter(({ stopped }) => !stopped), PATIENTLY).toEqual([]);
      const chromium = processes().filter(({ name }) => name === "chromium");
      return chromium.filter(({ parent }) => !chromium.some(({ pid }) => pid === parent));
    }
    const browsers = await browsersAfterCall();
    expect(browsers).toHaveLength(1);
    expect(await browsersAfterCall()).toEqual(browsers);
  });

  test.each([
    ["GET", "{}", 200],
    ["HEAD", "", 200],
    ["OPTIONS", "", 204],
  ])("%s with the body '%s' gets its status and headers", async (method, body, status) => {
    const headers = { "content-length": body.length };
    const [response] = await once(request(`${rehearsal.url}/healthz`, { method, headers }).end(body), "response");
    expect([response.resume().statusCode, response.headers["access-control-allow-origin"]]).toEqual([status, "*"]);
  });

  test("a verdict's signed links work under the stage, and its request id is in each function's log", async () => {
    const { json: answer, headers } = await operator.call("/verify", saving);
    expect(answer).toMatchObject({ verdict: "pass" });
    expect((await follow(answer.images.highlighted.url)).headers.get("content-type")).toBe("image/png");
    expect((await follow(answer.reportUrl)).status).toBe(200);
    const logged = () => logs.filter(({ line }) => line.includes(headers.get("x-request-id"))).map(({ name }) => name);
    await expect.poll(logged, PATIENTLY).toEqual(expect.arrayContaining(["api", "browser", "vision"]));
  });

  test("browser may store a download, and api may serve it", async () => {
    const html = '<a download="Übersicht.txt" href="data:,hello">Get</a>';
    const { step_results } = await operator.ok("/sequence", { html, steps: [{ action: "click", selector: "a" }] });
    const [{ name, file }] = step_results[0].downloads;
    expect([name, await (await follow(file.url)).text()]).toEqual(["Übersicht.txt", "hello"]);
  });

  test("a report is listed, read and deleted", async () => {
    const [{ id, reportUrl }] = (await operator.ok("/reports")).reports;
    expect((await operator.ok(`/reports/${id}`)).timeline).toMatchObject([{ action: "click" }]);
    await operator.ok(`/reports/${id}`, undefined, { method: "DELETE" });
    expect((await follow(reportUrl)).status).toBe(404);
  });

  test("text drawn with browser's fonts is read by vision's OCR", async () => {
    const { image } = await operator.ok("/screenshot", { html: "<h1>Invoice paid</h1>", response_type: "json" });
    expect(await operator.ok("/find-text", { input: image.id, query: "invoice paid" })).toMatchObject({
      matchCount: 1,
    });
  });

  test("a binary upload is kept unchanged, pinned, compared and deleted", async () => {
    const sent = await noise(600);
    const { id } = await operator.ok("/images", sent);
    await operator.ok(`/images/${id}/pin`, {});
    expect(JSON.stringify(await operator.ok("/images"))).toContain(id);
    expect(sent.equals(await operator.ok(`/images/${id}`))).toBe(true);
    expect(await operator.ok("/diff", { a: id, b: id })).toMatchObject({ identical: true });
    expect(await operator.ok(`/images/${id}/pin`, undefined, { method: "DELETE" })).toEqual({ id, pinned: false });
    await operator.ok(`/images/${id}`, undefined, { method: "DELETE" });
    expect((await operator.call(`/images/${id}`)).status).toBe(404);
  });

  test("what is too large for an invocation travels through the bucket, both ways", async () => {
    const picture = await noise(1600);
    const site = await listen((_, response) => response.setHeader("content-type", "image/png").end(picture));
    const shot = await operator.ok("/screenshot", { html: `<img src="${site.url}">`, width: 1700, height: 1700 });
    expect(shot.length).toBeGreaterThan(6 * MIB);
    expect(await operator.ok("/diff", { a: site.url, b: site.url })).toMatchObject({ identical: true });
    const touched = rehearsal.calls.map(({ action, resource }) => `${action} ${resource.split("/")[1]}`);
    expect(touched).toEqual(expect.arrayContaining(["s3:GetObject inbox", "s3:GetObject outbox"]));
  });

  test("a job runs in a session, and its webhook is delivered", async () => {
    const delivered = Promise.withResolvers();
    const receiver = await listen(async (request, response) => {
      delivered.resolve(await json(request));
      response.end();
    });
    const { session_id } = await operator.ok("/sessions", {});
    const { job_id } = await operator.ok("/verify", { ...saving, session_id, async: true, webhookUrl: receiver.url });
    expect(await delivered.promise).toMatchObject({ type: "job.completed", data: { id: job_id, verdict: "pass" } });
    await expect
      .poll(() => operator.ok(`/jobs/${job_id}`), PATIENTLY)
      .toMatchObject({ output: { verdict: "pass" }, deliveries: [{ delivered: true }] });
    expect((await operator.ok("/jobs")).jobs).toHaveLength(1);
    expect((await operator.call(`/jobs/${job_id}`, undefined, { method: "DELETE" })).status).toBe(409);
    expect((await operator.ok("/sessions")).sessions).toMatchObject([{ session_id }]);
    await operator.ok(`/sessions/${session_id}`, undefined, { method: "DELETE" });
  });

  test("a live page waits in its own environment, and no step runs in another or on a page left behind", async () => {
    const browser = rehearsal.functionNamed("browser");
    const sent = [];
    const site = await listen((request, response) => {
      if (request.method === "POST") sent.push(request.url);
      const send = "fetch('/load-' + load + '/click-' + ++clicks, { method: 'POST' })";
      response.end(
        `<button onclick="${send}">Go</button><script>clicks = 0; load = localStorage.n = +(localStorage.n ?? 0) + 1</script>`,
      );
    });
    const account = await operator.newAccount();
    await account.ok("/keys/current", { liveSessions: true }, { method: "PATCH" });
    const { session_id } = await account.ok("/open", { url: site.url });
    const click = async () => (await account.call("/act", { session_id, steps: saving.steps })).status;

    expect(await click()).toBe(200);
    browser.divert(2);
    expect(await click()).toBe(200);
    browser.divert(4);
    expect([await click(), await click()]).toEqual([410, 200]);
    // The first environment still has the first page, and the session now has the second.
    expect([await click(), await click()]).toEqual([410, 200]);
    await browser.endEnvironments(`${account.id}:0`);
    expect(await click()).toBe(410);
    expect(await account.ok("/observe", { session_id })).toMatchObject({ outline: 'button "Go" [e4]' });
    expect(sent).toEqual(["/load-1/click-1", "/load-1/click-2", "/load-2/click-1", "/load-3/click-1"]);
    expect((await account.ok("/usage")).usage.current).toBe(6);

    // The closing misses the page, so the next session finds it in its seat's environment.
    browser.divert(1);
    await account.ok(`/sessions/${session_id}`, undefined, { method: "DELETE" });
    const next = await account.ok("/open", { url: site.url });
    await browser.endEnvironments(`${account.id}:0`);
    expect((await account.call("/observe", { session_id: next.session_id })).status).toBe(410);
    await browser.endEnvironments(`${account.id}:0`);
  }, 120_000);

  test("sign-up is closed, and an issued key is metered once for a replayed call", async () => {
    expect((await clientFor(rehearsal.url).call("/keys", {})).json).toMatchObject({ code: "signup_closed" });
    const account = await operator.newAccount();
    const inspect = () => account.ok("/inspect", { html: "<a href=#>A</a>" }, { headers: { "idempotency-key": "k" } });
    expect(await inspect()).toEqual(await inspect());
    expect((await account.ok("/usage")).usage.current).toBe(1);
  });

  test("an answer without a body still has its status", async () => {
    const headers = { origin: "https://app.test", "access-control-request-method": "POST" };
    expect((await fetch(`${rehearsal.url}/api/v1/verify`, { method: "OPTIONS", headers })).status).toBe(204);
  });

  test("an MCP notification gets its 202", async () => {
    const body = JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" });
    const answer = await fetch(`${rehearsal.url}/mcp`, {
      method: "POST",
      headers: { "x-api-key": REHEARSAL_KEY },
      body,
    });
    expect([answer.status, await answer.text()]).toEqual([202, ""]);
  });

  test.each([
    ["2025-11-25", "legacy"],
    ["2026-07-28", "auto"],
  ])("the official MCP client speaks %s, verifies an action and is shown a picture", async (revision, mode) => {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const requestInit = { headers: { "x-api-key": REHEARSAL_KEY } };
    await client.connect(new StreamableHTTPClientTransport(new URL(`${rehearsal.url}/mcp`), { requestInit }));
    onTestFinished(() => client.close());
    expect(client.getNegotiatedProtocolVersion()).toBe(revision);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain("verify");
    const { structuredContent } = await client.callTool({ name: "verify", arguments: saving });
    expect(structuredContent.verdict).toBe("pass");
    const shown = await client.callTool({ name: "view_image", arguments: { id: structuredContent.images.after } });
    expect(shown.content.map(({ type }) => type)).toEqual(["text", "image"]);
  });

  test("a page is printed, run through steps and watched", async () => {
    const { html, steps } = saving;
    expect(String((await operator.ok("/pdf", { html })).subarray(0, 5))).toBe("%PDF-");
    expect(await operator.ok("/sequence", { html, steps })).toMatchObject({ steps_completed: 1 });
    expect(await operator.ok("/wait-for-change", { html, steps })).toMatchObject({ outcome: "changed" });
  });

  test("a page is swept and audited, and a live page's log, state and check are read", async () => {
    const html = `<button onclick="fetch('/save', { method: 'POST' }); this.after(' Saved')">Go</button><img src="data:,">`;
    const site = await listen((_, response) => response.setHeader("content-type", "text/html").end(html));
    const { steps, expect: expected } = saving;
    const { pages, id } = await operator.ok("/sweep", { urls: [site.url], widths: [375], accessibility: true });
    expect(pages[0].layout.map(({ kind }) => kind)).toContain("accessibility");
    const { results } = await operator.ok("/audit", { url: site.url, steps, expect: expected, faults: ["500"] });
    expect(results[0].findings).toContain("claims_success");
    for (const [path, request] of [
      ["/sweep", { since: id }],
      ["/audit", { url: site.url, steps, faults: ["500"] }],
    ]) {
      const { job_id } = await operator.ok(path, { ...request, async: true });
      await expect.poll(() => operator.ok(`/jobs/${job_id}`), PATIENTLY).toMatchObject({ status: "completed" });
      const { output } = await operator.ok(`/jobs/${job_id}`);
      expect((await follow(output.reportUrl)).status).toBe(200);
    }

    const { session_id } = await operator.ok("/open", { url: site.url });
    await operator.ok("/act", { session_id, steps });
    expect((await operator.ok("/log", { session_id })).requests).toContainEqual(
      expect.objectContaining({ method: "POST" }),
    );
    expect((await operator.ok(`/sessions/${session_id}/state`)).cookies).toEqual([]);
    expect(JSON.stringify(await operator.ok(`/sessions/${session_id}/check`))).toContain('"click"');
    await operator.ok(`/sessions/${session_id}`, undefined, { method: "DELETE" });
  });

  test("a key is listed, changed, rotated and revoked", async () => {
    const [account, other] = [await operator.newAccount(), await operator.newAccount()];
    await operator.ok(`/keys/${account.id}`, { limit: 7 }, { method: "PATCH" });
    expect((await operator.ok("/keys")).keys).toContainEqual(expect.objectContaining({ id: account.id, limit: 7 }));
    const rotated = clientFor(rehearsal.url, (await account.ok("/keys/rotate", {})).key);
    expect(await rotated.ok("/keys/current")).toMatchObject({ id: account.id });
    await rotated.ok("/keys/current", undefined, { method: "DELETE" });
    await operator.ok(`/keys/${other.id}`, undefined, { method: "DELETE" });
    for (const client of [account, rotated, other]) expect((await client.call("/usage")).status).toBe(401);
  });

  test.each([
    ["GET", "/", 200, "text/html"],
    ["GET", "/history", 200, "text/html"],
    ["GET", "/docs", 200, "text/html"],
    ["GET", "/demo", 200, "text/html"],
    ["GET", "/llms.txt", 200, "text/plain"],
    ["GET", "/openapi.json", 200, "application/json"],
    ["GET", "/api/v1/devices", 200, "application/json"],
    ["POST", "/demo", 200, "application/json"],
    ["GET", "/mcp", 405, "application/json"],
    ["HEAD", "/nowhere", 404, "application/json"],
  ])("%s %s answers %d without a key", async (method, path, status, type) => {
    const answer = await fetch(rehearsal.url + path, { method });
    expect([answer.status, answer.headers.get("content-type").split(";")[0]]).toEqual([status, type]);
    expect((await answer.text()) === "").toBe(method === "HEAD");
  });

  test("a page cannot reach loopback by a name that is not allowed", async () => {
    const site = await listen((_, response) => response.end());
    const { json: answer } = await operator.call("/screenshot", { url: `http://localhost:${site.port}/` });
    expect([answer.code, site.sockets.size]).toEqual(["blocked_address", 0]);
  });

  test.each([
    ["api", { verdict: "pass" }],
    ["browser", { outcome: "done", result: { outcomes: [{ status: "ok" }] } }],
    ["vision", { outcome: "done", result: { comparison: { changed: true } } }],
    ["jobs", { batchItemFailures: [] }],
    ["webhooks", { batchItemFailures: [] }],
  ])("the sample event of %s runs", async (name, expected) => {
    const { body } = await invokeSample(rehearsal, name, JSON.parse(readFileSync(`events/${name}.json`, "utf8")));
    expect(JSON.parse(await text(body))).toMatchObject(expected);
  });

  test("every route of the service was called above", async () => {
    const routes = createApp({}).routes.filter(({ method }) => method !== "ALL");
    const isLogged = (route) => logs.some(({ line }) => line.includes(`"route":"${route}"`));
    const missed = () => routes.map(({ method, path }) => `${method} ${path}`).filter((route) => !isLogged(route));
    expect(routes.length).toBeGreaterThan(30);
    await expect.poll(missed, { ...PATIENTLY, timeout: 5000 }).toEqual([]);
  });

  test("every AWS call made above was allowed by its function's role, and nothing logged a fault or a key", () => {
    expect(rehearsal.calls.filter(({ allowed }) => !allowed)).toEqual([]);
    expect([...new Set(rehearsal.calls.map(({ caller }) => caller))].sort()).toEqual(NAMES.toSorted());
    expect(logs.filter(({ line }) => /"level":"ERROR"/.test(line) || line.includes(REHEARSAL_KEY))).toEqual([]);
  });

  test("a call that the role does not allow would have been refused", async () => {
    const credentials = { accessKeyId: "browser", secretAccessKey: "dummy" };
    const s3 = new S3Client({ endpoint: rehearsal.endpoint, region: "us-east-1", credentials });
    const { resource } = rehearsal.calls.find(({ caller }) => caller === "browser");
    const [Bucket, Key] = resource.replace("arn:aws:s3:::", "").split(/\/(.*)/);
    await expect(s3.send(new GetObjectCommand({ Bucket, Key }))).rejects.toMatchObject({ name: "AccessDenied" });
    await expect(s3.send(new PutObjectCommand({ Bucket, Key, Body: "x" }))).rejects.toMatchObject({
      name: "AccessDenied",
    });
  });
});
