/** How the time of /verify grows where a selector matches every row of a long table. */
import type { VerifyAnswer } from "../lib/contract/browsing/verify.ts";
import { startService } from "./rig/service.ts";
import { hardware, race } from "./rig/turns.ts";

const [FEW, MANY] = [400, 4000];
const MOST_GROWTH = 12;

const saved = { type: "text", text: "Saved" };
const CASES = {
  "element with text": { expect: [{ type: "element", selector: "tr", text: "Saved" }] },
  within: { expect: [{ ...saved, within: "tr" }] },
  "within, by text": { expect: [{ ...saved, within: 'tr:has-text("Order")' }] },
  mask: { expect: [saved], mask: [".time"] },
};

function table(rows: number): string {
  const row = (_: unknown, index: number) => `<tr><td>Order ${index}<td>Open<td class=time>${index % 60} min ago`;
  const save = `<button onclick="document.querySelector('td + td').textContent = 'Saved'">Save</button>`;
  return `<!doctype html>${save}<table>${Array.from({ length: rows }, row).join("")}</table>`;
}

await using service = await startService();
console.log(hardware());
for (const [name, request] of Object.entries(CASES)) {
  const verifying = (rows: number) => async () => {
    const steps = [{ action: "click", selector: "button" }];
    const { verdict, summary } = await service.json<VerifyAnswer>("/verify", { html: table(rows), steps, ...request });
    if (verdict !== "pass") throw new Error(`${name}, ${rows} rows: ${summary}`);
  };
  const { few, many } = await race({ few: verifying(FEW), many: verifying(MANY) }, { rounds: 3, warmUp: 1 });
  const growth = many / few;
  console.log(
    `${name}: ${FEW} rows ${few.toFixed(0)} ms, ${MANY} rows ${many.toFixed(0)} ms, ${growth.toFixed(1)} times`,
  );
  if (growth > MOST_GROWTH) process.exitCode = 1;
}
