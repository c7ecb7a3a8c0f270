import { inspect, styleText } from "node:util";
import { AfterimageError } from "../client/errors.ts";
import type { JobAnswer } from "../contract/resources/jobs.ts";
import { StartupError } from "../local/startup-error.ts";
import { plain, plainJson } from "./plain-text.ts";

export const EXIT = { pass: 0, fail: 1, error: 2, uncertain: 3 } as const;
export type Outcome = keyof typeof EXIT;

const COLOURS = { pass: "green", fail: "red", error: "red", uncertain: "yellow" } as const;

export const mistake = (error: string, hint?: string): AfterimageError =>
  new AfterimageError({ code: "invalid_request", error, hint });

export function print(lines: string[], outcome?: Outcome): void {
  const label = outcome ? `${styleText(["bold", COLOURS[outcome]], outcome.toUpperCase())}  ` : "";
  console.log(label + lines.map(plain).join("\n"));
}

export function printJson(value: object): void {
  console.log(plainJson(value, process.stdout.isTTY ? 2 : undefined));
}

export function explain(error: unknown, json: boolean): void {
  const known = error instanceof AfterimageError ? error.toJSON() : undefined;
  if (json) printJson(known ?? { code: "internal", error: error instanceof Error ? error.message : String(error) });
  if (!known) {
    const said = error instanceof StartupError ? error.message : inspect(error);
    console.error(said.split("\n").map(plain).join("\n"));
    return;
  }
  const steps = (known.step_results ?? []).map((step) => `  step ${step.step_index}, ${step.action}: ${step.status}`);
  const said = known.code === "invalid_request" ? known.error.split("\n") : [known.error];
  console.error([...said, ...(known.hint ? [known.hint] : []), ...steps].map(plain).join("\n"));
}

export interface Progress extends Disposable {
  say(doing: string): void;
  onProgress(job: JobAnswer): void;
}

/** On standard error: a line that is redrawn in a terminal, and in a log a new line every five seconds. */
export function showProgress(first: string): Progress {
  const { stderr } = process;
  const startedAt = Date.now();
  const wipe = stderr.isTTY ? "\r\u001b[K" : "";
  let doing = first;
  const draw = () => {
    const line = `${plain(doing)}… ${Math.round((Date.now() - startedAt) / 1000)} s`;
    stderr.write(stderr.isTTY ? wipe + line.slice(0, stderr.columns - 1) : `${line}\n`);
  };
  const timer = setInterval(draw, stderr.isTTY ? 1000 : 5000);
  const say = (now: string) => {
    if (now === doing) return;
    doing = now;
    draw();
  };
  return {
    say,
    onProgress: ({ id, status, progress }) => say(`${id} ${status}, ${progress.done} of ${progress.total} steps`),
    [Symbol.dispose]() {
      clearInterval(timer);
      stderr.write(wipe);
    },
  };
}

/** Aborts on Ctrl-C and its kin. The listeners stay, since npm passes on a Ctrl-C that has already arrived. */
export function interruption(): AbortSignal {
  const ended = new AbortController();
  const reason = new AfterimageError({ code: "no_answer", error: "Interrupted. Steps that had begun may have run." });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => ended.abort(reason));
  return ended.signal;
}
