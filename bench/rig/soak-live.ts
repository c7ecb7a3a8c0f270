// The soak's live sessions: one page that works for long, pages that are abandoned, and Chromium killed under others.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { Hono } from "hono";
import type { ActAnswer } from "../../lib/contract/browsing/act.ts";
import type { OpenAnswer } from "../../lib/contract/browsing/open.ts";
import { descriptors, family, megabytes } from "./processes.ts";
import { serveRealPages } from "./real-pages.ts";
import type { Caller, Service } from "./service.ts";
import { median, timed } from "./turns.ts";

const ACTIONS = 500;
const STAGES = 5;
const KILLS = 5;

/** Each entry is sent to the site, and the list is drawn anew, so that every action brings new elements and refs. */
const LEDGER = `<!doctype html><input aria-label=Entry><button id=add>Add</button><p id=said role=status><ul></ul><script>
  const [load, entries] = [Math.random().toString(36).slice(2), []];
  add.onclick = async () => {
    const entry = document.querySelector("input").value;
    await fetch("/entries/" + load + "/" + entry, { method: "POST" });
    console.log(entries.unshift(entry), document.body);
    document.querySelector("ul").innerHTML = entries.slice(0, 20).map((each) => "<li>" + each + " <button>Edit</button>").join("");
    said.textContent = "Saved " + entry;
  }</script>`;

export async function soakLivePages(service: Service, killChromium: () => void): Promise<void> {
  /** For each entry, the loads of the page that sent it. */
  const sent = new Map<string, string[]>();
  using site = await serveRealPages(
    new Hono()
      .get("/ledger", (context) => context.html(LEDGER))
      .post("/entries/:load/:entry", (context) => {
        const { load, entry } = context.req.param();
        sent.set(entry, [...(sent.get(entry) ?? []), load]);
        return context.json({});
      }),
  );
  let entries = 0;
  const open = async (caller: Caller, idleSec?: number) =>
    (await caller.json<OpenAnswer>("/open", { url: `${site.origin}/ledger`, idleSec })).session_id;
  const close = (caller: Caller, id: string) => caller.call(`/sessions/${id}`, undefined, "DELETE");

  async function add(caller: Caller, session_id: string) {
    const entry = `n${++entries}`;
    const steps = [
      { action: "fill", selector: "input", value: entry },
      { action: "click", selector: "#add" },
    ];
    const expect = [{ type: "text", text: `Saved ${entry}` }];
    const { status, body } = await caller.call("/act", { session_id, steps, expect, timeoutSec: 20 });
    const answer: ActAnswer & { code?: string } = JSON.parse(String(body));
    if (status === 200) assert.deepEqual([answer.verdict, sent.get(entry)?.length], ["pass", 1], String(body));
    return { entry, status, code: answer.code };
  }

  const addSurely = (caller: Caller, id: string) =>
    timed(async () => assert.equal((await add(caller, id)).status, 200));

  async function atRest() {
    await sleep(3000);
    const pids = family(service.pid);
    return { megabytes: megabytes(pids), processes: pids.length, descriptors: descriptors(pids) };
  }

  /** Its time is set against a new page's, turn by turn, so that a busy machine does not count. */
  async function oneLongLife(caller: Caller): Promise<void> {
    const id = await open(caller);
    const samples = [];
    for (let stage = 1; stage <= STAGES; stage++) {
      for (let action = 0; action < ACTIONS / STAGES - 10; action++) await addSurely(caller, id);
      const fresh = await open(caller);
      for (let action = 0; action < 20; action++) await addSurely(caller, fresh);
      const turns = await Array.fromAsync({ length: 10 }, async () => ({
        old: await addSurely(caller, id),
        young: await addSurely(caller, fresh),
      }));
      await close(caller, fresh);
      const [ms, youngMs] = [median(turns.map(({ old }) => old)), median(turns.map(({ young }) => young))];
      const times = { ms: Math.round(ms), "against a new page": Number((ms / youngMs).toFixed(2)) };
      samples.push({ actions: (stage * ACTIONS) / STAGES, ...times, ...(await atRest()) });
    }
    await close(caller, id);
    console.table(samples);
    const [first, last] = [samples[1], samples.at(-1)];
    assert(first && last);
    assert(last.megabytes <= 1.25 * first.megabytes, "One page's memory grew.");
    assert(last["against a new page"] <= 1.5, "One page grew slow.");
  }

  /** More than an account may have sessions, and none is closed. */
  async function abandoned(caller: Caller): Promise<void> {
    const before = await atRest();
    for (let round = 0; round < 6; round++) {
      await Promise.all([1, 2, 3].map(() => open(caller, 5)));
      await sleep(7000);
    }
    const after = await atRest();
    console.log("18 pages were abandoned. Before and after:", before, after);
    assert(after.processes <= before.processes, "An abandoned page is still there.");
  }

  async function killedUnder(caller: Caller): Promise<void> {
    const answers: Record<string, number> = {};
    const ids = await Promise.all([1, 2, 3].map(() => open(caller)));
    let isKilling = true;

    async function work(id: string): Promise<void> {
      let load: string | undefined;
      for (let status = 0; isKilling || status !== 200; ) {
        const { entry, code = "ok", ...reply } = await add(caller, id);
        status = reply.status;
        answers[code] = (answers[code] ?? 0) + 1;
        assert(["ok", "page_lost", "page_crashed", "busy"].includes(code), `An action answered ${code}.`);
        if (code === "page_lost" || code === "busy") assert(!sent.has(entry), "A step ran in a call that was refused.");
        if (code === "page_lost") load = undefined;
        if (code !== "ok") continue;
        load ??= sent.get(entry)?.[0];
        assert.equal(sent.get(entry)?.[0], load, "The page was opened afresh without a word.");
      }
    }

    async function kill(): Promise<void> {
      for (let kills = 0; kills < KILLS; kills++) {
        for (const enough = (answers.ok ?? 0) + 9; isKilling && (answers.ok ?? 0) < enough; ) await sleep(50);
        await sleep(Math.random() * 300);
        killChromium();
      }
    }

    const stop = () => {
      isKilling = false;
    };
    await Promise.all([...ids.map((id) => work(id).finally(stop)), kill().finally(stop)]);
    console.log(`Chromium was killed ${KILLS} times under 3 pages. Answers:`, answers);
    const { usage } = await caller.json<{ usage: { current: number } }>("/usage");
    assert.equal(usage.current, ids.length + (answers.ok ?? 0), "Usage is not exact.");
    await Promise.all(ids.map((id) => close(caller, id)));
  }

  for (const part of [oneLongLife, abandoned, killedUnder]) await part(await service.newAccount("local"));
  assert(
    sent.values().every((loads) => loads.length === 1),
    "A click was repeated.",
  );
  console.log("Live pages stayed flat, abandoned ones went, and none was lost in silence.");
}
