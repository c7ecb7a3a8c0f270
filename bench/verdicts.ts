/** The verdict corpus through Afterimage and through Playwright's own assertions. An argument narrows it by name. */
import { chromium } from "@playwright/test";
import type { VerifyAnswer } from "../lib/contract/browsing/verify.ts";
import { corpus, requestFor } from "../test/verdict/corpus/index.ts";
import type { Scenario } from "../test/verdict/corpus/scenario.ts";
import { serveScenario } from "../test/verdict/corpus/site.ts";
import { peerLaunchOptions } from "./rig/peers.ts";
import { playwrightVerdict } from "./rig/playwright-verdict.ts";
import { startService } from "./rig/service.ts";

const AT_ONCE = 3;
const JUDGES = { afterimage: "Afterimage", asserted: "Playwright assertions", guarded: "Playwright, with guards" };
type Judge = keyof typeof JUDGES;

interface Result {
  theme: string;
  name: string;
  worked: boolean;
  passed: Record<Judge, boolean>;
}

await using service = await startService();
const launch = await peerLaunchOptions();
// The scenarios use `localhost` as their second origin.
const args = launch.args.map((flag) => flag.replace("EXCLUDE 127.0.0.1", "$&, EXCLUDE localhost"));
await using browser = await chromium.launch({ ...launch, args });

async function tryBoth(theme: string, scenario: Scenario): Promise<Result> {
  // Each gets a server of its own, since replies are given in turn.
  using ours = await serveScenario(scenario);
  using theirs = await serveScenario(scenario);
  const { verdict } = await service.json<VerifyAnswer>("/verify", requestFor(scenario, ours.url));
  const passed = { afterimage: verdict === "pass", ...(await playwrightVerdict(browser, scenario, theirs.url)) };
  return { theme, name: scenario.name, worked: scenario.verdicts.includes("pass"), passed };
}

// Without an expectation there is no assertion to write, so those scenarios would only flatter us.
const waiting = corpus
  .map((scenario) => ({ theme: scenario.knownLimit ? "knownLimits" : scenario.theme, scenario }))
  .filter(
    ({ theme, scenario }) => scenario.expect.length > 0 && `${theme} ${scenario.name}`.includes(process.argv[2] ?? ""),
  )
  .values();
const results: Result[] = [];
await Promise.all(
  Array.from({ length: AT_ONCE }, async () => {
    for (const { theme, scenario } of waiting) results.push(await tryBoth(theme, scenario));
  }),
);

const judges = Object.keys(JUDGES) as Judge[];
function printRow(title: string, among: Result[]): void {
  const counts = judges.map((judge) => among.filter(({ passed }) => passed[judge]).length);
  console.log(`| ${title} | ${among.length} | ${counts.join(" | ")} |`);
}

const known = results.filter(({ theme }) => theme === "knownLimits");
const worked = (among: Result[], did: boolean) => among.filter((result) => result.worked === did);
const inCorpus = results.filter((result) => !known.includes(result));
console.log(`| Passed | Of | ${Object.values(JUDGES).join(" | ")} |\n|---|---|---|---|---|`);
printRow("True successes", worked(inCorpus, true));
printRow("Failures (false passes)", worked(inCorpus, false));
for (const [theme, some] of Map.groupBy(worked(inCorpus, false), ({ theme }) => theme))
  printRow(`Failures: ${theme}`, some);
printRow("Known limits: true successes", worked(known, true));
printRow("Known limits: failures", worked(known, false));
for (const judge of judges) {
  console.log(`\n${JUDGES[judge]} got wrong:`);
  for (const { theme, name, worked } of results.filter(({ worked, passed }) => worked !== passed[judge]))
    console.log(`  ${worked ? "false alarm" : "false pass "}  ${theme}: ${name}`);
}
