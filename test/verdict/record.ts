// Records the corpus afresh in real Chromium, and fails where a verdict differs from its label or its last recording's.
// Arguments narrow it to the scenarios whose theme and name hold one of them.
import { judge } from "../../lib/verdict/judge.ts";
import { startService } from "../support/service.ts";
import { corpus, departures, requestFor } from "./corpus/index.ts";
import { serveScenario } from "./corpus/site.ts";
import { fingerprintOf, recordingsOf, saveRecordings } from "./recordings.ts";

const AT_ONCE = 4;
const parts = process.argv.slice(2);
const chosen = corpus.filter(({ id }) => parts.length === 0 || parts.some((part) => id.includes(part)));
await using service = await startService();

async function record(scenario) {
  using site = await serveScenario(scenario);
  const answer = await service.ok("/verify", { ...requestFor(scenario, site.url), evidence: true });
  const recordings = recordingsOf(scenario.theme);
  const [earlier, fingerprint] = [recordings[scenario.name], fingerprintOf(scenario)];
  recordings[scenario.name] = { fingerprint, evidence: answer.evidence };

  const isComparable = earlier?.fingerprint === fingerprint && earlier.evidence.version === answer.evidence.version;
  const [was, replayed] = [isComparable ? judge(earlier.evidence) : answer, judge(answer.evidence)];
  const faults = [
    ...(scenario.knownLimit ? [] : departures(scenario, answer)),
    ...(was.verdict === answer.verdict ? [] : [`the last recording gave ${was.verdict}`]),
    ...(replayed.verdict === answer.verdict ? [] : [`its recording gives ${replayed.verdict}`]),
  ];
  if (faults.length === 0) return;
  console.error(`${scenario.id}\n  ${faults.join("; ")}\n  ${answer.summary}`);
  process.exitCode = 1;
}

const waiting = chosen.values();
const left = new Set(chosen);
await Promise.all(
  Array.from({ length: AT_ONCE }, async () => {
    for (const scenario of waiting) {
      await record(scenario);
      left.delete(scenario);
      const { theme } = scenario;
      if (left.values().some((other) => other.theme === theme)) continue;
      const names = corpus.filter((each) => each.theme === theme).map(({ name }) => name);
      saveRecordings(theme, Object.fromEntries(names.map((name) => [name, recordingsOf(theme)[name]])));
    }
  }),
);
console.log(`Recorded ${chosen.length} scenarios.`);
