// Each release-*/ folder holds every item, object and message that one release's own code stored for a made-up account,
// and what it handed to that account. Those files never change: each release gets a folder of its own.
import { once } from "node:events";
import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PutItemCommand } from "@aws-sdk/client-dynamodb";
import { PutObjectCommand } from "@aws-sdk/client-s3";
import { SendMessageCommand } from "@aws-sdk/client-sqs";
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { reportAnswer } from "../../lib/contract/resources/reports.ts";
import { workerHandler } from "../../lib/invocation/worker.ts";
import { localClients, provision, TABLE } from "../../lib/local/resources.ts";
import { BUCKET } from "../../lib/local/s3-client.ts";
import { startStandIns } from "../../lib/local/stand-ins.ts";
import { inProcess } from "../../lib/local/transports.ts";
import { visionWork } from "../../lib/vision/work.ts";
import { clientFor } from "../support/client.ts";
import { startService } from "../support/service.ts";
import { startSite } from "../support/site.ts";

const PUBLIC_URL = "http://service.test";

/** Through the SDK alone, so that none of today's code has a say in what is written. */
async function restore(folder, stored) {
  await writeFile(join(folder, "secrets.json"), JSON.stringify(stored.secretsFile));
  await using standIns = await startStandIns(folder);
  using clients = localClients(standIns);
  await provision(clients);
  for (const Item of stored.items) await clients.dynamodb.send(new PutItemCommand({ TableName: TABLE, Item }));
  for (const { json, base64, ...object } of stored.objects) {
    const Body = base64 ? Buffer.from(base64, "base64") : JSON.stringify(json);
    await clients.s3.send(new PutObjectCommand({ Bucket: BUCKET, ...object, Body }));
  }
}

const site = await startSite();
afterAll(site.close);
for (const path of ["/app", "/writes"])
  site.page(`<button onclick="o.textContent = 'Saved'">Save</button><p id=o>`, { path });
const network = {
  resolve: async () => ["127.0.0.1"],
  async dial() {
    const socket = connect(site.server.address().port, "127.0.0.1");
    await once(socket, "connect");
    return socket;
  },
};

const releases = (await readdir(import.meta.dirname)).filter((name) => name.startsWith("release-"));

describe.each(releases)("%s", async (release) => {
  const read = async (name) => JSON.parse(await readFile(join(import.meta.dirname, release, name), "utf8"));
  const [given, stored] = await Promise.all([read("handed-out.json"), read("stored.json")]);
  let service: Awaited<ReturnType<typeof startService>>;
  let api: ReturnType<typeof clientFor>;

  beforeAll(async () => {
    vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true, now: new Date(given.at) });
    const dataDir = await mkdtemp(join(tmpdir(), "afterimage-test-"));
    await restore(dataDir, stored);
    service = await startService({ dataDir, network, publicUrl: PUBLIC_URL });
    const { runtime } = service.server;
    // In this process, where the clock is the fixture's. To any other, each deadline would be long past.
    runtime.vision = inProcess(workerHandler(visionWork, { put: runtime.bucket.put, telemetry: runtime.telemetry }));
    api = clientFor(service.origin, given.key);
    return async () => {
      await service.stop();
      await rm(dataDir, { recursive: true });
      vi.useRealTimers();
    };
  });

  const open = (link) => fetch(link.replace(PUBLIC_URL, service.origin));

  test("the operator's key and an account's key still work, with its plan and usage", async () => {
    expect(service.key).toBe(stored.secretsFile.operatorKey);
    expect((await service.ok("/keys")).keys).toMatchObject([{ name: "released", plan: "starter", limit: 50 }]);
    expect((await api.ok("/keys/current")).webhookSecret).toBe(given.webhookSecret);
    expect((await api.ok("/usage")).usage).toEqual(given.usage);
  });

  test("an image opens by its id and by its old link, and a pin is still listed", async () => {
    const bytes = await api.ok(`/images/${given.image.id}`);
    expect(await sharp(bytes).metadata()).toMatchObject({ width: given.image.width, height: given.image.height });
    expect(Buffer.from(await (await open(given.image.url)).arrayBuffer())).toEqual(bytes);
    expect(await api.ok("/images")).toEqual({ pinned: [given.pinnedImage.id] });
    expect((await api.ok("/diff", { a: given.image.id, b: given.pinnedImage.id })).changed).toBe(true);
  });

  test("a report opens by its old link", async () => {
    const response = await open(given.reportUrl);
    expect([response.status, await response.text()]).toEqual([200, expect.stringContaining("Saved")]);
  });

  test("a report is given by its id in today's shape", async () => {
    const [id] = /rep_\w+/.exec(given.reportUrl);
    expect(reportAnswer.parse(await api.ok(`/reports/${id}`))).toMatchObject({
      id,
      notes: [],
      timeline: [{ action: "click" }],
    });
  });

  test.runIf(given.history)("the history lists every report, and each opens whole", async () => {
    expect((await api.ok("/reports")).reports).toMatchObject(given.history.map(({ entry }) => entry));
    expect((await api.ok(`/reports?session_id=${given.liveSessionId}`)).reports).toHaveLength(3);
    for (const { entry, reportUrl, timeline, requests } of given.history) {
      const report = reportAnswer.parse(await api.ok(`/reports/${entry.id}`));
      expect(report).toMatchObject({ summary: entry.summary, timeline, requests });
      expect((await open(reportUrl)).status).toBe(200);
    }
  });

  test.runIf(given.fileUrl)("a download opens by its old link", async () => {
    expect(await (await open(given.fileUrl)).text()).toBe("a,b");
  });

  test("a finished job gives its answer, and a queued one runs", async () => {
    const job = (id) => api.ok(`/jobs/${id}`);
    expect(await job(given.completedJob)).toMatchObject({
      status: "completed",
      output: { step_results: [{ result: 42 }] },
    });
    const { clients, queues } = service.server;
    for (const message of stored.messages)
      await clients.sqs.send(
        new SendMessageCommand({ QueueUrl: queues.jobs.url, MessageBody: JSON.stringify(message) }),
      );
    await expect.poll(() => job(given.queuedJob), { timeout: 30_000 }).toMatchObject({ output: { verdict: "pass" } });
  });

  test("a session resumes its page, with its cookies and storage", async () => {
    const script = "[location.href, document.cookie, localStorage.theme, sessionStorage.tab]";
    const answer = await api.ok("/sequence", { session_id: given.sessionId, steps: [{ action: "evaluate", script }] });
    expect(answer.step_results[0].result).toEqual(["http://app.test/app", "sid=old-cookie", "dark", "two"]);
  });

  test("a repeat under an old Idempotency-Key gets the old answer", async () => {
    const { idempotencyKey, request, answer } = given.repeated;
    expect(await api.ok("/sequence", request, { headers: { "idempotency-key": idempotencyKey } })).toEqual(answer);
  });

  test.runIf(given.liveSessionId)(
    "a live session opens its page again, with its options and its IndexedDB",
    async () => {
      const script = `const settled = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
    const users = (await settled(indexedDB.open("auth"))).transaction("users").objectStore("users");
    const { name, since } = await settled(users.get("me"));
    return [location.href, document.cookie, matchMedia("(prefers-color-scheme: dark)").matches, name, since.getTime()]`;
      const request = { session_id: given.liveSessionId, steps: [{ action: "evaluate", script }] };
      expect((await api.call("/sequence", request)).json.code).toBe("page_lost");
      const { step_results } = await api.ok("/sequence", request);
      expect(step_results[0].result).toEqual(["http://app.test/writes", "sid=old-cookie", true, "kim", 0]);
      expect((await api.ok("/keys/current")).liveSessions).toBe(true);
    },
  );
});
