// Mixed calls from many clients while Chromium is killed again and again, then an overload, then live sessions.
// Usage: npm run soak [-- CALLS]. With 0, only the live sessions.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { commandOf, descriptors, family, megabytes, signal } from "./rig/processes.ts";
import { serveRealPages } from "./rig/real-pages.ts";
import { type Caller, startService } from "./rig/service.ts";
import { SOAK_CALLS, soakPages } from "./rig/soak-calls.ts";
import { soakLivePages } from "./rig/soak-live.ts";
import { hardware, median } from "./rig/turns.ts";

const CALLS = Number(process.argv[2] ?? 2000);
const CLIENTS = 8;
const KILL_EVERY = 100;
const STAGES = 5;
const LONGEST_RUN_MS = 40 * 60_000;

const clicks = new Map<number, number>();
using site = await serveRealPages(soakPages(clicks));
await using service = await startService();
const accounts = await Promise.all(
  [1, 2, 3, 4].map(async () => ({ ...(await service.newAccount("local")), charged: 0 })),
);
const stopBy = Date.now() + LONGEST_RUN_MS;
const kills: number[] = [];
const answers = new Map<string, number>();
let next = 0;

function killChromium(): void {
  const browsers = family(service.pid).filter(
    (pid) => commandOf(pid).includes("--remote-debugging-pipe") && !commandOf(pid).includes("--type="),
  );
  signal(browsers, "SIGKILL");
  kills.push(Date.now());
}

async function client(index: number, upTo: number): Promise<void> {
  const account = accounts[index % accounts.length] as (typeof accounts)[number];
  while (next < upTo) {
    assert(Date.now() < stopBy, "The run took too long.");
    const number = next++;
    if (number % KILL_EVERY === KILL_EVERY / 2) killChromium();
    const { path, request, check, refusal } = (SOAK_CALLS[number % SOAK_CALLS.length] as (typeof SOAK_CALLS)[number])(
      number,
      site.origin,
    );
    const startedAt = Date.now();
    const { status, body } = await account.call(path, request);
    const answer = JSON.parse(String(body));
    const outcome = `${status} ${answer.code ?? ""}`.trim();
    answers.set(outcome, (answers.get(outcome) ?? 0) + 1);
    if (status === 200) account.charged++;
    if (status === 200) await check(answer);
    // The signal may land a moment after it is sent.
    else if (outcome !== refusal)
      assert(
        outcome === "422 page_crashed" && (kills.at(-1) ?? 0) >= startedAt - 200,
        `Call ${number} to ${path} answered ${body}`,
      );
  }
}

async function atRest() {
  await sleep(3000);
  const pids = family(service.pid);
  const files = readdirSync(service.scratch, { recursive: true }).length;
  return { calls: next, megabytes: megabytes(pids), processes: pids.length, descriptors: descriptors(pids), files };
}

/** Ten times what can run at once, from one account, while another makes its calls one by one. */
async function overload(greedy: Caller, modest: Caller): Promise<void> {
  const call = async (caller: Caller, delay: number) => {
    const start = performance.now();
    const { status, headers } = await caller.call("/screenshot", { html: "<h1>Load</h1>", delay });
    assert(
      status === 200 || ([429, 503].includes(status) && headers.has("retry-after")),
      `An overloaded call answered ${status}`,
    );
    return { status, ms: performance.now() - start };
  };
  const flood = Promise.all(Array.from({ length: 80 }, () => call(greedy, 1000)));
  await sleep(500);
  const others = await Array.fromAsync({ length: 5 }, () => call(modest, 0));
  const refused = (await flood).filter(({ status }) => status !== 200);
  assert(
    refused.length > 0 && others.every(({ status }) => status === 200),
    "One account starved another, or nothing was refused.",
  );
  const ms = (calls: { ms: number }[]) => Math.round(median(calls.map((each) => each.ms)));
  console.log(
    `Overload: ${refused.length} of 80 refused, in ${ms(refused)} ms; another account's calls took ${ms(others)} ms (medians)`,
  );
}

async function mixedCalls(): Promise<void> {
  const samples = [];
  for (let stage = 1; stage <= STAGES; stage++) {
    await Promise.all(
      Array.from({ length: CLIENTS }, (_, index) => client(index, Math.round((CALLS * stage) / STAGES))),
    );
    samples.push(await atRest());
  }
  console.log(hardware());
  console.table(samples);
  console.log(`Chromium was killed ${kills.length} times. Answers:`, Object.fromEntries(answers));

  for (const { json, charged } of accounts)
    assert.equal((await json<{ usage: { current: number } }>("/usage")).usage.current, charged, "Usage is not exact.");
  assert(
    clicks.values().every((count) => count === 1),
    "A click was repeated.",
  );
  const [first, last] = [samples[1], samples.at(-1)];
  assert(first && last);
  for (const [name, slack] of [
    ["megabytes", 1.25],
    ["processes", 1.2],
    ["descriptors", 1.2],
    ["files", 1.2],
  ] as const)
    assert(last[name] <= first[name] * slack, `${name} grew from ${first[name]} to ${last[name]}`);
  await overload(await service.newAccount("local"), await service.newAccount("scale"));
  console.log("Usage is exact, no click was repeated, and nothing grew.");
}

if (CALLS > 0) await mixedCalls();
await soakLivePages(service, killChromium);
