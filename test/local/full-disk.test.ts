import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { afterAll, afterEach, expect, onTestFinished, test } from "vitest";
import { startServer } from "../../lib/local/server.ts";
import { localSettingsFrom } from "../../lib/local/settings.ts";
import { clientFor } from "../support/client.ts";
import { startSite } from "../support/site.ts";

const PLENTY = 2 ** 40;
const PATIENTLY = { timeout: 30_000 };
const newFolder = () => mkdtemp(join(tmpdir(), "afterimage-test-"));
const settingsFor = (dataDir) => ({
  ...localSettingsFrom({}),
  chromium: localSettingsFrom(process.env).chromium,
  port: 0,
  dataDir,
});

let free = PLENTY;
const faults = [];
const dataDir = await newFolder();
const server = await startServer(settingsFor(dataDir), {
  warm: false,
  freeBytes: () => free,
  network: { resolve: async () => [] },
  telemetry: { record() {}, fault: (_, cause) => faults.push(String(cause)) },
});
const api = clientFor(server.origin, server.operatorKey);
const site = await startSite();
afterEach(() => {
  free = PLENTY;
});
afterAll(async () => {
  await Promise.all([server[Symbol.asyncDispose](), site.close()]);
  await rm(dataDir, { recursive: true });
});

function payment(name) {
  const made = [];
  const pay = site.route(`/${name}`, (_, response) => made.push(response.end()));
  const url = site.page(`<button onclick="fetch('${pay}', { method: 'POST' })">Pay</button>`);
  return { made, request: { url, steps: [{ action: "click", selector: "button" }] } };
}

test("a full disk refuses new work by name, before any step and at no cost, until there is room", async () => {
  const account = await api.newAccount();
  const { made, request } = payment("refused");
  const keyed = { headers: { "idempotency-key": "later" } };
  free = 0;
  for (const { status, json } of [
    await account.call("/sequence", request),
    await account.call("/sequence", request, keyed),
    await account.call("/sequence", { ...request, async: true }),
    await account.call("/images", "bytes"),
    await account.call("/sessions", {}),
    await api.call("/keys", {}),
  ])
    expect([status, json.code, json.error]).toEqual([503, "busy", expect.stringMatching(/disk .* is full/)]);
  expect([made.length, (await account.ok("/usage")).usage.current]).toEqual([0, 0]);

  free = PLENTY;
  await account.ok("/sequence", request, keyed);
  expect(made).toHaveLength(1);
});

test("a repeat gets its first answer while the disk is full", async () => {
  const { made, request } = payment("repeated");
  const keyed = { headers: { "idempotency-key": "once" } };
  const first = await api.ok("/sequence", request, keyed);
  free = 0;
  expect([await api.ok("/sequence", request, keyed), made.length]).toEqual([first, 1]);
});

test("a job that was accepted waits out a full disk, and runs once", async () => {
  const { made, request } = payment("queued");
  // A full disk is logged once, so the check that runs every second must first see that there is room again.
  await sleep(1100);
  const { jobQueue } = server.runtime;
  const { send } = jobQueue;
  jobQueue.send = (message) => {
    [free, faults.length, jobQueue.send] = [0, 0, send];
    return send(message);
  };
  const { job_id } = await api.ok("/sequence", { ...request, async: true });
  const status = async () => (await api.ok(`/jobs/${job_id}`)).status;
  await expect.poll(() => faults, PATIENTLY).toContain("The data folder's disk is full.");
  expect([await status(), made.length]).toEqual(["queued", 0]);
  free = PLENTY;
  await expect.poll(status, PATIENTLY).toBe("completed");
  expect(made).toHaveLength(1);
});

test("a server that has no space to start in says so", async () => {
  const folder = await newFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  await expect(startServer(settingsFor(folder), { freeBytes: () => 0 })).rejects.toThrow(/no space left for the data/);
});

// A limit on the size of a file makes LevelDB's writes really fail, and needs no root.
test("the table outlives failed writes, takes writes again once there is room, and loses none that it took", async () => {
  const folder = await newFolder();
  onTestFinished(() => rm(folder, { recursive: true }));
  const program = fileURLToPath(new URL("./overfill-table.ts", import.meta.url));
  const { stdout } = await promisify(execFile)("sh", [
    "-c",
    'ulimit -f 256; exec "$@"',
    "sh",
    process.execPath,
    program,
    folder,
  ]);
  const { taken, refusals, readWhileFull, kept } = JSON.parse(stdout);
  expect(refusals).toEqual([expect.stringMatching(/too large/i), expect.stringMatching(/too large/i)]);
  expect(readWhileFull).toBe(true);
  expect(taken).toContain("afterwards");
  expect(kept).toEqual(taken.toSorted());
});
