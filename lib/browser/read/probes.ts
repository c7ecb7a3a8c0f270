// Asks the page about what no look shows: its storage, a script's value, and its layout.
import { isDeepStrictEqual } from "node:util";
import type { ExpectationOf } from "../../contract/browsing/expectations.ts";
import type { Look, Reading } from "../../contract/evidence.ts";
import { probeOf } from "../../evidence/probes.ts";
import { secretsInText } from "../../secrets/gather.ts";
import { hideSecrets } from "../../secrets/hide.ts";
import { faultLine } from "../../text/sweep-lines.ts";
import { topFrame } from "../page/frames.ts";
import { runScript } from "../page/script.ts";
import { StepFailure, type Visit } from "../page/visit.ts";
import { diagnose } from "./layout.ts";

export type StateProbe = ExpectationOf<"storage" | "value">;
type Answer = Omit<Reading, "probe">;

const SCRIPT_MS = 2000;
const LONGEST_SHOWN = 200;
const MOST_FAULTS = 3;
const STORES = { local: "localStorage", session: "sessionStorage", cookie: "the cookies" };

export async function readState(visit: Visit, expectation: StateProbe): Promise<Reading> {
  const answer = await (expectation.type === "value" ? readValue(visit, expectation) : readStorage(visit, expectation));
  return { probe: probeOf(expectation), ...answer };
}

/** It reaches the report, whose link needs no key. */
function shown(name: string, value: unknown): string {
  const json = JSON.stringify(value) ?? "undefined";
  const text = hideSecrets(json, secretsInText(`${name}: ${json} ${value}`, { wasSent: true }));
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN).toWellFormed()}…` : text;
}

async function readValue(visit: Visit, { script, equals }: ExpectationOf<"value">): Promise<Answer> {
  try {
    const value = await runScript(visit, script, SCRIPT_MS);
    return { holds: isDeepStrictEqual(value, equals), actual: `the script returned ${shown(script, value)}` };
  } catch (error) {
    if (!(error instanceof StepFailure)) throw error;
    return { holds: false, failed: true, actual: `the script failed: ${error.message}` };
  }
}

async function readStorage(visit: Visit, { key, value, in: only }: ExpectationOf<"storage">): Promise<Answer> {
  const { tab } = visit.page;
  const [storage, { cookies }] = await Promise.all([
    (await topFrame(visit)).call("storage"),
    tab.session.send("Network.getCookies"),
  ]);
  const all = { ...storage, cookie: cookies.map(({ name, value }) => [name, value]) };
  const found = (only ? [only] : (["local", "session", "cookie"] as const)).flatMap((store) =>
    (all[store] ?? []).filter(([name]) => name === key).map(([, stored = ""]) => ({ store, stored })),
  );
  // Apps store a string as JSON, and a cookie with escapes.
  const isWanted = ({ stored }: { stored: string }) =>
    value === undefined || [value, JSON.stringify(value), encodeURIComponent(value.toWellFormed())].includes(stored);
  const entry = found.find(isWanted) ?? found[0];
  if (!entry)
    return { holds: false, actual: `${JSON.stringify(key)} is not ${only ? `in ${STORES[only]}` : "stored"}` };
  const holds = isWanted(entry);
  const other = holds ? "" : entry.store === "cookie" ? " with another value" : ` as ${shown(key, entry.stored)}`;
  return { holds, actual: `${JSON.stringify(key)} is in ${STORES[entry.store]}${other}` };
}

/** `look` has the elements that `within` matches. */
export async function readLayout(visit: Visit, expectation: ExpectationOf<"layout">, look: Look): Promise<Reading> {
  const { within } = expectation;
  const scopes = look.elements.find(({ selector }) => selector === within)?.matches.map(({ selector }) => selector);
  const faults = await diagnose(await topFrame(visit), "layoutFaults", scopes);
  const probe = probeOf(expectation);
  if (!faults)
    return { probe, holds: false, failed: true, actual: `nothing visible in the top document matches ${within}` };
  const named = faults.slice(0, MOST_FAULTS).map((fault) => `${fault.kind} at ${faultLine(fault)}`);
  return {
    probe,
    holds: faults.length === 0,
    actual: faults.length > 0 ? `there is ${named.join(" Also ")}` : "the layout has no fault",
  };
}
