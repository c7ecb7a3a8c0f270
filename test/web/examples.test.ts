import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, expect, test } from "vitest";
import { operationExamples } from "../../lib/contract/examples.ts";
import { startService } from "../support/service.ts";
import { ANSWER, appears, choose, click, evaluate, fill, RUN, textOf, visit } from "./visitor.ts";

const has = (text) => expect.stringContaining(text);
const THREE = ["What changed", "Before", "After"];
const SHOWS = {
  "verify/saved": { headline: "Passed", pictures: THREE },
  "verify/silent": { headline: "Uncertain", findings: has("Rule ") },
  "verify/dead": { headline: "Failed" },
  "verify/invalid": { headline: "Failed" },
  "verify/forgotten": { headline: "Failed", findings: has("did not last") },
  "verify/filmed": { headline: "Passed", pictures: [...THREE, "The video"] },
  "verify/job": { headline: "Passed", links: has("report") },
  "open/page": { page: has("Save changes") },
  "open/held": { page: has("Save changes") },
  "act/save": { headline: "Outcome: accepted", outline: has("Settings saved") },
  "screenshot/phone": { pictures: ["Screenshot"] },
  "pdf/letter": { links: has("page.pdf") },
  "inspect/form": { findings: has("#save") },
  "observe/outline": { outline: has("Save changes") },
  "sequence/save": { summary: has("3 of 3 steps") },
  "diff/pages": { headline: "They differ", pictures: ["What changed", "A", "B"] },
  "wait-for-change/slow": { summary: has("matched") },
  "audit/silent": { headline: "Audit", summary: has("claims_success"), links: has("side by side") },
  "sweep/pages": { summary: has("No fault was found"), links: has("contact sheet") },
  "find-text/label": { findings: has("weekly digest") },
};
const EXAMPLES = Object.entries(operationExamples("")).flatMap(([route, examples]) =>
  Object.keys(examples).map((name) => `${route}/${name}`),
);

/** As API Gateway serves it: under `/prod`, and nowhere else. */
const gateway = createServer((incoming, outgoing) => {
  const { url, method, headers } = incoming;
  const path = /^\/prod(?=$|[/?])\/?(.*)/.exec(url)?.[1];
  if (path === undefined) return outgoing.writeHead(403).end();
  const pass = (answer) => answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers));
  incoming.pipe(request(`${staged.origin}/${path}`, { method, headers }, pass).on("error", () => outgoing.destroy()));
});
await once(gateway.listen(0, "127.0.0.1"), "listening");
const publicUrl = `http://127.0.0.1:${gateway.address().port}/prod`;
const staged = await startService({ publicUrl, signupOpen: false });
const plain = await startService();
afterAll(async () => {
  gateway.close().closeAllConnections();
  await Promise.all([staged.stop(), plain.stop()]);
});

/** Does the same at the root, and behind a stage prefix with sign-up closed. */
const onBoth = (check) => Promise.all([check(plain, plain.origin), check(staged, publicUrl)]);

test.each(EXAMPLES)("the playground runs the example %s", (name) =>
  onBoth(async (service, base) => {
    const [answer] = await visit(service, base, [fill("#key", service.key), choose("#example", name), ...RUN, ANSWER]);
    expect(answer, base).toMatchObject({ headline: "Done", ...SHOWS[name] });
  }),
);

test("the history leads to a report, and the report back", () =>
  onBoth(async (service, base) => {
    const link = "#reports li.pass a";
    const there = [
      fill("#key", service.key),
      click("text=History"),
      { ...click(link), nth: 0 },
      appears("#comparison"),
    ];
    const back = [click("text=← History"), appears(link)];
    expect(await visit(service, base, [...there, evaluate("document.title"), ...back])).toEqual([
      "Passed · Afterimage",
    ]);
  }));

test("every request in /docs runs as the browser shows it", () =>
  onBoth(async (service, base) => {
    const [blocks] = await visit(service, `${base}/docs`, [
      evaluate(`[...document.querySelectorAll("pre")].map((block) => block.innerText)`),
    ]);
    const commands = blocks.filter((block) => block.startsWith("curl"));
    expect(commands.length).toBeGreaterThan(10);
    const options = { cwd: service.dataDir, env: { PATH: process.env.PATH, AFTERIMAGE_API_KEY: service.key } };
    for (const command of commands) await promisify(execFile)("sh", ["-c", `${command} --fail-with-body`], options);
    expect(await readFile(join(service.dataDir, "page.pdf"), "latin1")).toMatch(/^%PDF/);
  }));

test("with sign-up closed the playground offers no key, and says whom to ask", async () => {
  const offered = evaluate(`document.getElementById("get-key").checkVisibility()`);
  expect(await visit(staged, publicUrl, [...RUN, offered, textOf("summary")])).toEqual([false, has("operator")]);
});
