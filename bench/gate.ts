/** What the gate costs a call that does not use it, on a page that makes many requests. */
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import type { VerifyAnswer } from "../lib/contract/browsing/verify.ts";
import { type Caller, startService } from "./rig/service.ts";
import { hardware, race } from "./rig/turns.ts";

const READS = 40;
const MOST_RATIO = 1.1;

const PAGE = `<!doctype html><button>Save</button><p id=out></p><script>
  document.querySelector("button").onclick = async () => {
    for (let read = 0; read < ${READS}; read++) await fetch("/data/" + read);
    out.textContent = (await fetch("/data", { method: "POST" })).ok ? "Saved" : "Failed";
  }</script>`;

await using site = createServer(({ url }, response) =>
  response
    .writeHead(200, { "content-type": url === "/" ? "text/html" : "application/json" })
    .end(url === "/" ? PAGE : "{}"),
);
await once(site.listen(0, "127.0.0.1"), "listening");
const url = `http://127.0.0.1:${(site.address() as AddressInfo).port}/`;

// Each has a Chromium of its own, since a gate intercepts for the whole browser while its page is open.
await using never = await startService();
await using between = await startService();
await using beside = await startService();
await beside.json("/open", { url, writes: "hold", idleSec: 600 });

const saving =
  (service: Caller, more: object = {}) =>
  async () => {
    const request = {
      url,
      steps: [{ action: "click", selector: "button" }],
      expect: [{ type: "text", text: "Saved" }],
    };
    const { verdict, summary } = await service.json<VerifyAnswer>("/verify", { ...request, ...more });
    if (verdict !== "pass") throw new Error(summary);
  };
const times = await race(
  {
    // No service has two turns in a row, or the second would wait for its next context.
    "with a mock": saving(between, { mock: [{ url: "/nothing" }] }),
    "plain, where no gate was ever made": saving(never),
    "plain, after a call with a gate": saving(between),
    "plain, beside a live page with a gate": saving(beside),
  },
  { rounds: 15, restMs: 150 },
);
const base = times["plain, where no gate was ever made"];
console.log(hardware());
for (const [name, ms] of Object.entries(times))
  console.log(`${name}: ${ms.toFixed(0)} ms, ${(ms / base).toFixed(2)} times`);
if (times["plain, after a call with a gate"] / base > MOST_RATIO) process.exitCode = 1;
