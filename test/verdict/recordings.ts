// The corpus's saved evidence: a compressed file for each theme, which `npm run record` writes.
import { hash } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, brotliDecompressSync } from "node:zlib";
import type { Case } from "../../lib/contract/browsing/verify.ts";
import type { Scenario } from "./corpus/scenario.ts";

/** By scenario's name. */
type Recordings = Record<string, { fingerprint: string; evidence: Case }>;

const fileOf = (theme: string) => join(import.meta.dirname, "recordings", `${theme}.json.br`);
const loaded = new Map<string, Recordings>();

export function recordingsOf(theme: string): Recordings {
  const file = fileOf(theme);
  if (!loaded.has(theme))
    loaded.set(theme, existsSync(file) ? JSON.parse(String(brotliDecompressSync(readFileSync(file)))) : {});
  return loaded.get(theme) ?? {};
}

export const saveRecordings = (theme: string, recordings: Recordings) =>
  writeFileSync(fileOf(theme), brotliCompressSync(JSON.stringify(recordings)));

/** Differs once the page, its server or the call has been edited. A label may change freely. */
export const fingerprintOf = ({
  page,
  server,
  socket,
  setup,
  steps,
  expect,
  mask,
  dialogs,
  viewportDevice,
}: Scenario) =>
  hash("sha1", JSON.stringify([page, server, socket, setup, steps, expect, mask, dialogs, viewportDevice]));

export function evidenceFor(scenario: Scenario & { theme: string }): Case {
  const recording = recordingsOf(scenario.theme)[scenario.name];
  if (recording?.fingerprint !== fingerprintOf(scenario))
    throw new Error(`No recording of this scenario as it stands. Run: npm run record -- '${scenario.name}'`);
  return recording.evidence;
}
