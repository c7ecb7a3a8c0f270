import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { Client, StreamableHTTPClientTransport, type VersionNegotiationMode } from "@modelcontextprotocol/client";
import sharp from "sharp";
import { LIMITS } from "../lib/contract/limits.ts";
import type { AnswerOf, InputOf, OperationName } from "../lib/contract/operations.ts";

const { positionals, values } = parseArgs({
  allowPositionals: true,
  // Longer than the 29 seconds at which a gateway with default settings gives up.
  options: { "silent-sec": { type: "string", default: "35" }, "idle-sec": { type: "string" } },
});
const [address = "", key = process.env.AFTERIMAGE_API_KEY] = positionals;
const silentSec = Number(values["silent-sec"]);
const idleSec = values["idle-sec"] === undefined ? undefined : Number(values["idle-sec"]);
const isIdleInRange = idleSec === undefined || (idleSec > 0 && idleSec < LIMITS.longestIdleSec);
if (!/^https?:\/\//.test(address) || !key || !(silentSec > 0) || !isIdleInRange) {
  console.error(`Usage: npm run smoke -- URL KEY [--silent-sec 35] [--idle-sec SEC]
The key may be in AFTERIMAGE_API_KEY instead.
--idle-sec, under ${LIMITS.longestIdleSec}, only finds how long a live page survives without a call, up to that long.`);
  process.exit(2);
}
const base = address.replace(/(\/api\/v1)?\/*$/, "");
const headers = { "x-api-key": key };

async function call(url: string | URL, init: RequestInit = {}): Promise<Response> {
  const response = await fetch(url, { ...init, signal: AbortSignal.timeout(120_000) });
  if (!response.ok) throw new Error(`${response.status} ${(await response.text()).slice(0, 500)}`);
  return response;
}
const post = (path: string, body: RequestInit["body"]) =>
  call(`${base}/api/v1/${path}`, { method: "POST", headers, body });
const run = async <Name extends OperationName>(name: Name, request: InputOf<Name>) =>
  (await (await post(name, JSON.stringify(request))).json()) as AnswerOf<Name>;
const bytesOf = async (response: Response) => Buffer.from(await response.arrayBuffer());

async function sizeOf(image: Buffer): Promise<number[]> {
  const { info } = await sharp(image).raw().toBuffer({ resolveWithObject: true });
  return [info.width, info.height];
}

async function shakeHands(mode: VersionNegotiationMode): Promise<void> {
  const client = new Client({ name: "smoke", version: "1" }, { versionNegotiation: { mode } });
  const options = {
    requestInit: { headers },
    fetch: (url: string | URL, init?: RequestInit) => (init?.method === "POST" ? call(url, init) : fetch(url, init)),
  };
  try {
    await client.connect(new StreamableHTTPClientTransport(new URL(`${base}/mcp`), options));
    assert.ok(
      (await client.listTools()).tools.some(({ name }) => name === "verify"),
      "There is no tool named verify.",
    );
  } finally {
    await client.close();
  }
}

const NOISE = `<body style="margin:0"><canvas width="2400" height="1800"></canvas><script>
  const pixels = new ImageData(2400, 1800);
  for (let i = 0; i < pixels.data.length; i++) pixels.data[i] = i % 4 === 3 ? 255 : Math.random() * 256;
  document.querySelector("canvas").getContext("2d").putImageData(pixels, 0, 0);
</script>`;

const CHECKS: Record<string, () => Promise<void>> = {
  async "a screenshot of a page fetched over the network"() {
    const response = await post("screenshot", JSON.stringify({ url: `${base}/demo` }));
    assert.deepEqual(await sizeOf(await bytesOf(response)), [1280, 720]);
  },
  async "a verdict, with a signed link to its picture"() {
    const { verdict, summary, images } = await run("verify", {
      html: `<button onclick="this.after(' Saved')">Go</button>`,
      steps: [{ action: "click", selector: "button" }],
      expect: [{ type: "text", text: "Saved" }],
    });
    assert.equal(verdict, "pass", summary);
    assert.deepEqual(await sizeOf(await bytesOf(await call(images.after.url))), [1280, 720]);
  },
  async "a binary upload that comes back unchanged"() {
    const raw = { width: 500, height: 500, channels: 3 } as const;
    const sent = await sharp(randomBytes(750_000), { raw }).png().toBuffer();
    const { id } = (await (await post("images", sent)).json()) as { id: string };
    assert.ok(sent.equals(await bytesOf(await call(`${base}/api/v1/images/${id}`, { headers }))), "The bytes differ.");
  },
  async "an answer larger than 10 MB"() {
    const image = await bytesOf(await post("screenshot", JSON.stringify({ html: NOISE, width: 2400, height: 1800 })));
    assert.ok(image.length > 10 * 2 ** 20, `It has only ${image.length} bytes.`);
    assert.deepEqual(await sizeOf(image), [2400, 1800]);
  },
  "an MCP handshake, whose notification is answered with no body": () => shakeHands("legacy"),
  "MCP 2026-07-28, which is routed by its headers": () => shakeHands({ pin: "2026-07-28" }),
  async "a browser's preflight"() {
    const asking = {
      origin: "https://app.example",
      "access-control-request-method": "POST",
      "access-control-request-headers": "x-api-key",
    };
    const answer = await call(`${base}/api/v1/verify`, { method: "OPTIONS", headers: asking });
    const allowed = (what: string) => answer.headers.get(`access-control-allow-${what}`);
    assert.deepEqual([answer.status, allowed("origin"), allowed("headers")], [204, "*", "x-api-key"]);
  },
  async [`a call that is silent for ${silentSec} s`]() {
    const half = { action: "wait", ms: Math.round(silentSec * 500) } as const;
    const { steps_completed } = await run("sequence", { html: "<p>Waiting", steps: [half, half] });
    assert.equal(steps_completed, 2);
  },
};

/** Leaves one page alone for twice as long each time, and stops when it is lost. */
async function findIdleLifetime(longestSec: number): Promise<void> {
  const { session_id } = await run("open", { html: "<p>Waiting", idleSec: LIMITS.longestIdleSec });
  try {
    for (const share of [1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2, 1]) {
      const waitSec = share * longestSec;
      await sleep(waitSec * 1000);
      await run("observe", { session_id }).catch((cause) => {
        throw new Error(`after ${waitSec} s: ${cause.message}`);
      });
      console.log(`      it is there after ${waitSec} s`);
    }
  } finally {
    await call(`${base}/api/v1/sessions/${session_id}`, { method: "DELETE", headers });
  }
}

const chosen = idleSec ? { [`a live page survives ${idleSec} s idle`]: () => findIdleLifetime(idleSec) } : CHECKS;
for (const [name, check] of Object.entries(chosen)) {
  const startedAt = Date.now();
  try {
    await check();
    console.log(`ok    ${name} (${Date.now() - startedAt} ms)`);
  } catch (error) {
    const { message, cause } = error as Error;
    console.log(`FAIL  ${name}: ${message}${cause ? ` (${cause})` : ""}`);
    process.exitCode = 1;
  }
}
