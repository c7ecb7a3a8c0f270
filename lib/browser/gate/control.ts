// Applies a call's `writes`, `fault`, `mock` and `release` to its page. A page that asks for none has no gate.

import { workerGate } from "#injected";
import { opensPage } from "../../contract/browsing/page-options.ts";
import type { Mock } from "../../contract/browsing/writes.ts";
import { ApiError, invalidRequest } from "../../contract/errors.ts";
import type { BrowserTask, Gathered } from "../../contract/workers/browser-task.ts";
import { SOCKET_SEND } from "../../injected/names.ts";
import { shortUrl, withoutFragment } from "../../text/short-url.ts";
import { inBackground, unlessGone } from "../cdp/commands.ts";
import type { Session } from "../cdp/session.ts";
import { inEveryFrame } from "../page/frames.ts";
import type { Exchange } from "../page/journal.ts";
import { pauseRequests } from "../page/pausing.ts";
import { waitsForRelease } from "../page/tab.ts";
import type { Context, ContextVisit } from "../pool/context.ts";
import { Gate } from "./gate.ts";
import { decideMessages, tellGate } from "./messages.ts";
import { pauseAllRequests } from "./pausing.ts";
import { decideRequest } from "./requests.ts";

type Call = ContextVisit & { task: BrowserTask };

interface Control {
  gate: Gate;
  mocks: Mock[];
  /** The gate's count when this call began. */
  stoppedBefore: number;
  reported: WeakSet<Exchange>;
}

/** Chromium routes a document's or a worker's requests again only when its own Fetch domain is enabled. */
const MATCHES_NOTHING = [{ urlPattern: "none:" }];

const controls = new WeakMap<Context, Control>();

/** Only the fragment differs, so the document stays. */
const movesWithin = (from: string, to = ""): boolean =>
  to.includes("#") && to !== from && withoutFragment(to) === withoutFragment(from);

export const hasGate = (context: Context): boolean => controls.has(context);

/** Before anything is opened. The gate stays as the last call left it until a call acts or opens a page. */
export async function prepareGate(call: Call): Promise<void> {
  const { context, task, options } = call;
  const least = task.state?.writes ?? "send";
  const isAsked = least !== "send" || (options.writes ?? "send") !== "send" || options.fault || options.mock?.length;
  const control = controls.get(context) ?? (isAsked ? await install(call) : undefined);
  if (!control) return;
  Object.assign(control, { mocks: options.mock ?? [], stoppedBefore: control.gate.stopped });
  if (least !== "send" || opensPage(options)) control.gate.set(least);
  await control.gate.dropAbandoned();
}

async function install(call: Call): Promise<Control> {
  const { context, page, options } = call;
  const { connection, workers } = context;
  const shared = [...workers.values()].filter(({ type }) => type === "shared_worker");
  if (shared.length > 0 && (!opensPage(options) || movesWithin(page.tab.url, options.url)))
    throw invalidRequest(
      [{ path: "writes", message: "comes too late for this page's shared worker, whose requests cannot be stopped" }],
      "Give its url too, so that the page and its worker start again.",
    );
  const gate = new Gate(page);
  const control: Control = { gate, mocks: [], stoppedBefore: 0, reported: new WeakSet() };
  // A fault is for the action, and not for the fresh page of a recheck.
  const gateOf = (isOwn: boolean) => (isOwn || gate.isShut ? gate : undefined);
  await pauseAllRequests(context, (paused, from) =>
    decideRequest(paused, { connection, page, gate: gateOf(from === page), mocks: control.mocks }),
  );
  // Chromium pauses only the requests of a shared worker that starts from now on, as the next page's will.
  await Promise.all(shared.map(({ targetId }) => unlessGone(connection.send("Target.closeTarget", { targetId }))));
  function setUpWorker(worker: Session): Promise<unknown> {
    decideMessages(worker, page.journal, () => gate);
    const binding = worker.send("Runtime.addBinding", { name: SOCKET_SEND });
    return unlessGone(Promise.all([binding, worker.send("Runtime.evaluate", { expression: workerGate })]));
  }
  context.onWorker = (worker) => inBackground(setUpWorker(worker));
  const running = [...workers].flatMap(([worker, { type }]) => [
    setUpWorker(worker),
    type === "service_worker" && unlessGone(worker.send("Fetch.enable", { patterns: MATCHES_NOTHING })),
  ]);
  const tabs = page.setUpTabs("gate", (tab) => {
    decideMessages(tab.session, page.journal, () => gateOf(page.tabs.some(({ id }) => id === tab.id)));
    const source = tellGate(["on"]);
    return [
      pauseRequests(tab, "gate", { patterns: MATCHES_NOTHING }),
      tab.session.send("Page.addScriptToEvaluateOnNewDocument", { source, runImmediately: true }),
    ];
  });
  await Promise.all([tabs, ...running]);
  controls.set(context, control);
  return control;
}

/** Just before a step's input. `setup` is held only to what the session or an audit asks. */
export async function setGate(call: Call, step: number): Promise<void> {
  const gate = controls.get(call.context)?.gate;
  if (!gate) return;
  const { task, options } = call;
  const least = task.state?.writes ?? "send";
  const inSetup = task.verify?.audit?.setupMayWrite === false ? "block" : least;
  gate.set(step < (task.verify?.setupSteps ?? 0) ? inSetup : (options.fault ?? options.writes ?? least));
  if (gate.isShut) await inEveryFrame(call, (frame) => frame.call("gateAction"));
}

/** Does what the call asks with the writes that are held. One that asks nothing cannot go on while a form is among them. */
export async function release({ context, page, task }: Call): Promise<void> {
  if (!task.release && waitsForRelease(page.journal))
    throw new ApiError("in_progress", "The page is waiting for a held form submission.", {
      hint: 'Call /act with release: "send" or "drop".',
    });
  if (!task.release) return;
  const gate = controls.get(context)?.gate;
  await gate?.dropAbandoned();
  if ((await gate?.release(task.release, task.only))?.length) return;
  const message = "found no held write that a response has listed";
  throw invalidRequest([{ path: "release", message }], "It was already released, or the page aborted it.");
}

/** Warns of the writes that no verdict lists. Returns whether any was kept from the server in this call. */
export function reportStoppedWrites({ context, page }: Call, gathered?: Gathered): boolean {
  const control = controls.get(context);
  if (!control) return false;
  const { journal, tab } = page;
  const listed = new Set(gathered?.evidence.requests.filter(({ gate }) => gate).map(({ id }) => id));
  const unreported = [...new Set([...journal.requests, ...journal.held])].filter(
    (write) => /held|blocked/.test(write.gate ?? "") && !control.reported.has(write),
  );
  for (const write of unreported) control.reported.add(write);
  for (const [state, writes] of Map.groupBy(
    unreported.filter(({ id }) => !listed.has(id)),
    ({ gate }) => gate,
  )) {
    const names = writes.map(({ method, url }) => `${method} ${shortUrl(url, tab.url)}`);
    journal.warn(`write_${state}`, `Not sent, but ${state}: ${[...new Set(names)].join(", ")}.`);
  }
  control.gate.show(unreported.map(({ id }) => id));
  return control.gate.stopped > control.stoppedBefore;
}
