// A sample of the corpus in real Chromium, to test the recorder. `npm run record` runs all of it.
import { afterAll, test, vi } from "vitest";
import { startService } from "../support/service.ts";
import { corpus, departures, requestFor } from "./corpus/index.ts";
import { serveScenario } from "./corpus/site.ts";
import { evidenceFor } from "./recordings.ts";

vi.setConfig({ maxConcurrency: 4, testTimeout: 90_000 });

/** These themes are about what is seen and waited for. The others are mostly about how it is judged. */
const ABOUT_RECORDING =
  /^(?:sight|network|noise|navigation|timing|layers|moments|routes|widgets|todoApps|libraryApps)$/;
const EVERY_NTH = 3;
const NAMES_A_KIND = /^(?:type|kind|role|markedAs|colour|action|truncated|stored|method)$/;

/** Each field that a recording fills, and each kind that it names. */
function featuresOf(value, path = "") {
  if (Array.isArray(value)) return value.flatMap((item) => featuresOf(item, path));
  if (typeof value === "object" && value !== null)
    return Object.entries(value).flatMap(([name, item]) => featuresOf(item, `${path}.${name}`));
  return value ? [NAMES_A_KIND.test(path.split(".").at(-1)) ? `${path}=${value}` : path] : [];
}

const sound = corpus.filter(({ knownLimit }) => !knownLimit);
const sample = new Set(sound.filter(({ theme }, index) => ABOUT_RECORDING.test(theme) && index % EVERY_NTH === 0));
const covered = new Set();
for (const scenario of [...sample, ...sound]) {
  const { loaded: _, before: __, expect: ___, ...recorded } = evidenceFor(scenario);
  const news = featuresOf(recorded).filter((feature) => !covered.has(feature));
  if (news.length > 0) sample.add(scenario);
  for (const feature of news) covered.add(feature);
}

const service = await startService();
afterAll(() => service.stop());

for (const scenario of sample)
  test.concurrent(`${scenario.verdicts.join(" or ")}: ${scenario.id}`, async ({ expect }) => {
    using site = await serveScenario(scenario);
    const answer = await service.ok("/verify", requestFor(scenario, site.url));
    expect(departures(scenario, answer), answer.summary).toEqual([]);
  });
