// Puts one app's actions through the conditions. Each try is a row.
import { randomInt } from "node:crypto";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Action, App, Case } from "./app.ts";
import type { Condition } from "./conditions.ts";
import type { Driver, Exchange, Judge, Session } from "./driver.ts";
import { type Gateway, startGateway } from "./gateway.ts";
import { freePort } from "./hosting/server.ts";
import type { Score } from "./score.ts";

export interface Row extends Exchange {
  score: Score;
  judge: Judge;
  app: string;
  action: string;
  condition: Condition;
  happened: boolean;
  /** How many of the action's writes reached the gateway. */
  writes: number;
  ms: number;
}

export interface Plan {
  drivers: Driver[];
  /** Matched against each row's label. */
  only: RegExp;
  /** Holds a folder for each installed app. */
  installed: string;
}

interface RunningApp extends Pick<App, "signIn"> {
  name: string;
  actions: Action[];
  gateway: Gateway;
}

export const labelOf = (judge: Judge, action: string, { name }: Condition): string =>
  `${action}: ${name}${judge === "Afterimage" ? "" : `, by ${judge}`}`;

export async function startApp(
  name: string,
  app: App,
  installed: string,
  cleanup: AsyncDisposableStack,
): Promise<RunningApp> {
  const data = cleanup.use(await mkdtempDisposable(join(tmpdir(), `afterimage-${name}-`))).path;
  const port = await freePort();
  const gateway = cleanup.use(await startGateway(port));
  const actions = await app.start({ home: join(installed, name), data, port, origin: gateway.origin, cleanup });
  return { name, actions, gateway, signIn: app.signIn };
}

export async function* rowsOf(name: string, app: App, { drivers, only, installed }: Plan): AsyncGenerator<Row> {
  await using cleanup = new AsyncDisposableStack();
  const running = await startApp(name, app, installed, cleanup);
  for (const driver of drivers) yield* rowsBy(driver, running, only);
}

async function* rowsBy(driver: Driver, app: RunningApp, only: RegExp): AsyncGenerator<Row> {
  const { judge } = driver;
  const { name, gateway } = app;
  // Signing in takes as long as a row, so a session is kept until something may have ended it.
  let session: Session | undefined;
  const endSession = async () => {
    await session?.[Symbol.asyncDispose]();
    session = undefined;
  };
  await using cleanup = new AsyncDisposableStack();
  cleanup.defer(endSession);

  for (const action of app.actions) {
    for (const condition of driver.conditions) {
      if (!only.test(labelOf(judge, action.name, condition)) || !applies(condition, action, app)) continue;
      const task = await action.prepare(newId(), condition.refused ?? false);
      if (condition.rechecked && !task.recheck) continue;
      if (await task.happened()) throw new Error(`${name}: "${action.name}" counts as done before it is tried.`);
      if (action.asVisitor) await endSession();
      session ??= await driver.openSession(gateway.origin, action.asVisitor ? undefined : app.signIn);
      const tried = await tryCase(task, condition, session, gateway);
      const score = driver.score(condition, tried.happened, tried.answer);
      yield { score, judge, app: name, action: action.name, condition, ...tried };
      if (action.asVisitor || condition.fault === "signed out" || condition.fault === "reply lost") await endSession();
    }
  }
}

function applies({ refused, fault }: Condition, { canBeRefused = false, asVisitor }: Action, app: RunningApp): boolean {
  if (refused) return canBeRefused;
  return fault !== "signed out" || (app.signIn !== undefined && !asVisitor);
}

export async function tryCase(
  task: Case,
  condition: Condition,
  session: Session,
  gateway: Gateway,
): Promise<Exchange & Pick<Row, "happened" | "writes" | "ms">> {
  using watch = gateway.watch(task.isWrite, condition.fault);
  const start = performance.now();
  const exchange = await session.attempt(task, condition, watch);
  const ms = Math.round(performance.now() - start);
  await Promise.all(watch.writes);
  return { happened: await task.happened(), writes: watch.writes.length, ms, ...exchange };
}

/** Consonants only: valid in any name, never a word, and never holding a status such as 502. */
export function newId(): string {
  const letters = "bcdfghjklmnpqrstvwxz";
  return Array.from({ length: 6 }, () => letters[randomInt(letters.length)]).join("");
}
