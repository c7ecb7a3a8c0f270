/**
 * Does each action by refs with nothing expected, exports its session, and runs the check on fresh data: with its write
 * spoiled, and as it is. Then the same for the exported Playwright test. main.ts starts it.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtempDisposable, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { ActAnswer } from "../../lib/contract/browsing/act.ts";
import type { ObserveAnswer } from "../../lib/contract/browsing/observe.ts";
import type { Step } from "../../lib/contract/browsing/steps.ts";
import { isolatedLaunchOptions } from "../rig/peers.ts";
import { startService } from "../rig/service.ts";
import type { Action, App, Case } from "./app.ts";
import type { Fault } from "./gateway.ts";
import { requireOffline } from "./hosting/offline.ts";
import { readOptions } from "./options.ts";
import { newId, startApp } from "./rows.ts";

interface Exported {
  id: string;
  /** Where the app was while the session ran. */
  origin: string;
  json: string;
  playwright: string;
  /** What the session typed where the check has a name. */
  secrets: Record<string, string>;
}

/** True for a pass, and otherwise why not. */
type Runner = (file: string, secrets: Exported["secrets"]) => Promise<true | string>;

const MOST_ELEMENTS = 150;

requireOffline("npm run bench:real -- --checks");
const { apps, only, installed, evidence, playwright } = readOptions();
await using service = await startService();
await using project = await mkdtempDisposable(join(tmpdir(), "afterimage-checks-"));
const steps = { all: 0, byRef: 0 };
const tally = new Map<string, { passed: number; of: number }>();

function count(group: string, holds: boolean): void {
  const { passed, of } = tally.get(group) ?? { passed: 0, of: 0 };
  tally.set(group, { passed: passed + Number(holds), of: of + 1 });
}

/** The ref of the one control that a step's selector means. Where the outline gives it none, the selector stays. */
async function byRef(session_id: string, step: Step): Promise<Step> {
  if (!("selector" in step) || !step.selector || step.action === "wait_for") return step;
  const { body } = await service.call("/observe", { session_id, within: step.selector, maxElements: MOST_ELEMENTS });
  const [control, ...others] = (JSON.parse(String(body)) as Partial<ObserveAnswer>).elements ?? [];
  steps.all++;
  if (!control || others.length > 0) return step;
  steps.byRef++;
  return { ...step, selector: `ref=${control.id}` };
}

async function exportSession(
  origin: string,
  app: App,
  action: Action,
  task: Case,
): Promise<Omit<Exported, "id" | "origin"> | undefined> {
  const signIn = action.asVisitor ? undefined : app.signIn;
  const { session_id } = await service.json<{ session_id: string }>("/open", { url: origin + (signIn ?? task).path });
  const act = async (given: Step[] = []) => {
    for (const step of given)
      await service.json<ActAnswer>("/act", {
        session_id,
        dialogs: task.dialogs,
        timeoutSec: 15,
        steps: [await byRef(session_id, step)],
      });
  };
  await act(signIn?.steps);
  if (signIn) await service.json("/open", { session_id, url: origin + task.path });
  await act([...(task.setup ?? []), ...task.steps]);
  await service.call(`/sessions/${session_id}`, undefined, "DELETE");
  if (!(await task.happened())) return undefined;
  const file = async (format: string) =>
    String((await service.call(`/sessions/${session_id}/check?format=${format}`)).body);
  const json = await file("json");
  const { setup = [], steps: last } = JSON.parse(json) as { setup?: Step[]; steps: Step[] };
  const typed = typedIn([...(signIn?.steps ?? []), ...(task.setup ?? []), ...task.steps]);
  const secrets = typedIn([...setup, ...last]).flatMap((value, index) => {
    const name = /^\$\{(\w+)\}/.exec(value)?.[1];
    return name ? [[name, typed[index]?.trimEnd()]] : [];
  });
  return { json, playwright: await file("playwright"), secrets: Object.fromEntries(secrets) };
}

const typedIn = (given: Step[]): string[] =>
  given.flatMap((step) => (step.action === "fill" || step.action === "type" ? step.value : []));

const runRequest: Runner = async (file, secrets) => {
  const variables = Object.entries(secrets).map(([name, value]) => ({ name, value }));
  const answer = JSON.parse(String((await service.call("/verify", { ...JSON.parse(file), variables })).body));
  return answer.verdict === "pass" || `${answer.verdict ?? answer.code}: ${answer.summary ?? answer.error}`;
};

const runPlaywright: Runner = async (file, secrets) => {
  await writeFile(join(project.path, "check.spec.ts"), file);
  const env = { ...process.env, ...secrets };
  const child = spawn(process.execPath, ["node_modules/@playwright/test/cli.js", "test"], { cwd: project.path, env });
  const [[status], output] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
  return status === 0 || (/Error: [\s\S]{0,300}/.exec(output)?.[0] ?? output).replace(/\s+/g, " ");
};

async function record(name: string, app: App): Promise<Map<string, Exported>> {
  await using cleanup = new AsyncDisposableStack();
  const { actions, gateway } = await startApp(name, app, installed, cleanup);
  const exported = new Map<string, Exported>();
  for (const action of actions.filter((each) => only.test(each.name))) {
    const [id, { origin }] = [newId(), gateway];
    const files = await exportSession(origin, app, action, await action.prepare(id, false));
    count("Actions that were done in their session", files !== undefined);
    if (!files) {
      console.log(`WRONG ${name}, ${action.name}: it was not done in its session`);
      continue;
    }
    exported.set(action.name, { id, origin, ...files });
    if (!evidence) continue;
    const stem = join(evidence, `${name}.${action.name.replace(/\W+/g, "-")}`);
    await Promise.all([writeFile(`${stem}.json`, files.json), writeFile(`${stem}.spec.ts`, files.playwright)]);
  }
  return exported;
}

async function replay(
  name: string,
  app: App,
  exported: Map<string, Exported>,
  form: "json" | "playwright",
  spoils: boolean,
) {
  await using cleanup = new AsyncDisposableStack();
  const { actions, gateway } = await startApp(name, app, installed, cleanup);
  for (const action of actions) {
    const check = exported.get(action.name);
    if (!check) continue;
    const task = await action.prepare(check.id, false);
    const faults: Fault[] = ["502", "dropped", ...(app.signIn && !action.asVisitor ? ["signed out" as const] : [])];
    // The last run gives later records the numbers that they had in the session.
    for (const fault of spoils ? [...faults, undefined] : [undefined]) {
      using watch = gateway.watch(task.isWrite, fault);
      // The app comes up on another port each time.
      const result = await (form === "json" ? runRequest : runPlaywright)(
        check[form].replaceAll(check.origin, gateway.origin),
        check.secrets,
      );
      await Promise.all(watch.writes);
      const happened = await task.happened();
      if (result === true && !happened) process.exitCode = 1;
      if (spoils && !fault && (result !== true || happened)) continue;
      const group = `${form === "json" ? "Checks" : "Playwright tests"} that passed, ${fault ? "with the write spoiled" : "on fresh data"}`;
      // A run that failed before its write tested nothing.
      if (!fault || result === true || watch.writes.length > 0) count(group, result === true);
      const mark =
        result === true ? (happened ? "ok   " : "FALSE") : fault && watch.writes.length > 0 ? "ok   " : "WRONG";
      console.log(
        `${mark} ${name}, ${action.name}, ${form}, ${fault ?? "works"}: ${result === true ? "pass" : result.slice(0, 300)}`,
      );
    }
  }
}

await symlink(join(import.meta.dirname, "../../node_modules"), join(project.path, "node_modules"));
const config = { use: { launchOptions: await isolatedLaunchOptions() }, reporter: "line" };
await writeFile(join(project.path, "playwright.config.ts"), `export default ${JSON.stringify(config)}`);
if (evidence) await mkdir(evidence, { recursive: true });
for (const [name, app] of apps) {
  const exported = await record(name, app);
  for (const form of playwright ? (["json", "playwright"] as const) : (["json"] as const))
    for (const spoils of [false, true]) await replay(name, app, exported, form, spoils);
}
console.log(`\nSteps done by ref: ${steps.byRef} of ${steps.all}`);
for (const [group, { passed, of }] of tally) console.log(`${group}: ${passed} of ${of}`);
