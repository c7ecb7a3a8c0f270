/** How the time of an outline grows with the page: a table of 5,000 elements beside one of 50,000. */
import { setTimeout as sleep } from "node:timers/promises";
import type { ActAnswer } from "../lib/contract/browsing/act.ts";
import { startService } from "./rig/service.ts";
import { hardware, race } from "./rig/turns.ts";

const [FEW, MANY] = [5000, 50_000];
const MOST_GROWTH = 12;
const IDLE_MS = 8000;

/** Each row is ten elements. */
const ROWS = {
  text: (index: number) => `<tr>${`<td>${index}`.repeat(9)}`,
  controls: (index: number) =>
    `<tr><td><input type=checkbox id=c${index}><label for=c${index}>Order ${index}</label>` +
    `<td><a href=#${index}><span id=s${index}>Open</span></a><td>$${index % 90}<button>Edit</button>`,
};

await using service = await startService();
console.log(hardware());
for (const [name, row] of Object.entries(ROWS)) {
  async function open(elements: number) {
    const rows = Array.from({ length: elements / 10 }, (_, index) => row(index)).join("");
    const html = `<!doctype html><button id=add onclick="this.after(' Added')">Add</button><table>${rows}</table>`;
    const { session_id } = await service.json<{ session_id: string }>("/sessions", { live: true });
    await service.json("/observe", { session_id, html });
    // Long enough for the watch on idle pages to close one that it takes for stuck.
    await sleep(IDLE_MS);
    return session_id;
  }
  const [few, many] = [await open(FEW), await open(MANY)];
  const calls = {
    observe: (session_id: string) => async () => void (await service.json("/observe", { session_id })),
    act: (session_id: string) => async () => {
      const steps = [{ action: "click", selector: "#add" }];
      const { outline } = await service.json<ActAnswer>("/act", { session_id, steps });
      if (!outline.includes("Added")) throw new Error(`The click shows nothing: ${outline}`);
    },
  };
  for (const [route, call] of Object.entries(calls)) {
    const ms = await race({ few: call(few), many: call(many) }, { rounds: 3, warmUp: 1 });
    const growth = ms.many / ms.few;
    console.log(`${route}, ${name}: ${ms.few.toFixed(0)} ms and ${ms.many.toFixed(0)} ms, ${growth.toFixed(1)} times`);
    if (growth > MOST_GROWTH) process.exitCode = 1;
  }
  for (const id of [few, many]) await service.call(`/sessions/${id}`, undefined, "DELETE");
}
