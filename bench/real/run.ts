/** Runs the rows, and prints and saves them. main.ts starts it. */
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { startAfterimage } from "./afterimage-driver.ts";
import { requireOffline } from "./hosting/offline.ts";
import { readOptions } from "./options.ts";
import { startPlaywright } from "./playwright-driver.ts";
import { lineOf, tablesOf } from "./report.ts";
import { type Row, rowsOf } from "./rows.ts";
import { isHarmful } from "./score.ts";

requireOffline("npm run bench:real");

const { apps, only, out, evidence, playwright, installed } = readOptions();
await using afterimage = await startAfterimage({ evidence: evidence !== undefined });
await using peer = playwright ? await startPlaywright() : undefined;
const drivers = peer ? [afterimage, peer] : [afterimage];

const rows: Row[] = [];
for (const [name, app] of apps) {
  for await (const { evidence: recorded, ...row } of rowsOf(name, app, { drivers, only, installed })) {
    rows.push(row);
    console.log(lineOf(row));
    if (out) await append(out, row);
    if (evidence && recorded) await saveEvidence(evidence, row, recorded);
  }
}
if (rows.length === 0) throw new Error(`No row matches ${only}.`);
console.log(`\n${tablesOf(rows)}`);
// Playwright's false passes are a figure to compare with. A call that was turned down measured nothing.
if (rows.some(({ judge, score }) => judge === "Afterimage" && (isHarmful(score) || score === "error")))
  process.exitCode = 1;

async function append(file: string, row: Row): Promise<void> {
  await mkdir(dirname(file), { recursive: true });
  await appendFile(file, `${JSON.stringify(row)}\n`);
}

async function saveEvidence(folder: string, row: Row, evidence: object): Promise<void> {
  const { app, action, condition, happened, score } = row;
  const name = [app, action, condition.name].map((words) => words.replace(/\W+/g, "-")).join(".");
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, `${name}.json`), JSON.stringify({ app, action, condition, happened, score, evidence }));
}
