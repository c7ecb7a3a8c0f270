import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { createClient } from "../client/client.ts";
import { LIMITS } from "../contract/limits.ts";
import type { RequestOf } from "../contract/operations.ts";
import type { ServiceFlags } from "./flags.ts";
import { COMMANDS, type CommandName } from "./operations.ts";
import { kindOf, type Prepared, prepare } from "./request.ts";
import { existingService, requireService, type Service, temporaryService } from "./service.ts";
import { stepsIn } from "./step-words.ts";
import { EXIT, explain, interruption, mistake, type Outcome, print, printJson, showProgress } from "./terminal.ts";

interface RunFlags extends ServiceFlags {
  out?: string;
  click?: string[];
  text?: string[];
}
type Fields = Record<string, unknown>;

const WORST_FIRST: Outcome[] = ["error", "fail", "uncertain", "pass"];

/** Runs a command for each of its targets, on one service, and sets the worst exit status among them. */
export async function run<Name extends CommandName>(name: Name, args: string[], given: Fields, flags: RunFlags) {
  const fields = { ...shorthands(name, args, given, flags), ...given };
  const targets = name === "verify" && args.length > 0 ? args : [name === "diff" && args[1] ? undefined : args[0]];
  const calls: Prepared<Name>[] = [];
  for (const target of targets) calls.push(await prepareTarget(name, target, fields));

  const signal = interruption();
  await using service = isInSession(name, calls)
    ? requireService(flags)
    : (existingService(flags) ?? (await startService()));
  const outcomes: Outcome[] = [];
  for (const [index, call] of calls.entries()) {
    if (signal.aborted) throw signal.reason;
    const label = calls.length > 1 ? String(targets[index]) : undefined;
    const out = label && flags.out ? join(flags.out, `${index + 1}-${parse(label).name}`) : flags.out;
    if (label && !flags.json) print(index > 0 ? ["", label] : [label]);
    const outcome = await perform(name, call, service, { ...flags, out }, signal).catch((error) => {
      explain(error, flags.json === true);
      return "error" as const;
    });
    outcomes.push(outcome);
  }
  process.exitCode = EXIT[WORST_FIRST.find((outcome) => outcomes.includes(outcome)) ?? "error"];
}

const isInSession = (name: CommandName, calls: { request: object }[]): boolean =>
  name === "open" || calls.some(({ request }) => "session_id" in request);

/** The fields that a command's arguments and short flags stand for. */
function shorthands(name: CommandName, [first = "", ...rest]: string[], given: Fields, flags: RunFlags): Fields {
  const [second] = rest;
  if (name === "diff" && second) return { ...side("a", first), ...side("b", second) };
  if ((name === "find-text" || name === "observe") && second) return { query: second };
  if (name === "screenshot") {
    const format = /\.(png|jpe?g|webp)$/i.exec(flags.out ?? "")?.[1];
    return format ? { format } : {};
  }
  const { click, text } = flags;
  if ((click && given.steps) || (text && given.expect))
    throw mistake("Give --click or --steps, and --text or --expect, not both.");
  if (name === "act" && second && given.steps) throw mistake("Give steps as words or as --steps, not both.");
  return {
    ...(name === "act" && second && { steps: stepsIn(rest) }),
    ...(click && { steps: click.map((selector) => ({ action: "click", selector })) }),
    ...(text && { expect: text.map((words) => ({ type: "text", text: words })) }),
  };
}

function side(name: "a" | "b", target: string): Fields {
  const kind = kindOf(target);
  if (kind === "request") throw mistake(`${target}: is not an image, a URL or an HTML file`);
  return { [kind === "image" ? name : `${kind}_${name}`]: target };
}

function prepareTarget<Name extends CommandName>(name: Name, target: string | undefined, fields: Fields) {
  if (target?.startsWith("ses_") && name !== "diff") return prepare(name, undefined, { ...fields, session_id: target });
  const kind = target === undefined ? "request" : kindOf(target);
  if (kind === "request") return prepare(name, target, fields);
  if (name === "diff") throw mistake("Give two things to compare, or a request in a JSON or YAML file.");
  if (kind !== "image") return prepare(name, undefined, { ...fields, [kind]: target });
  if (name === "find-text") return prepare(name, undefined, { ...fields, input: target });
  throw mistake(`${target}: is an image, and ${name} takes a page`, "verify takes images as --before and --after.");
}

async function startService(): Promise<Service> {
  using _progress = showProgress("Starting Chromium");
  return await temporaryService();
}

async function perform<Name extends CommandName>(
  name: Name,
  { request, upload }: Prepared<Name>,
  service: Service,
  { json, out }: RunFlags,
  signal: AbortSignal,
): Promise<Outcome> {
  const { call, tell } = COMMANDS[name];
  const client = createClient(service);
  const answer = await (async () => {
    using progress = showProgress(`Running ${name}`);
    const patient = createClient({ ...service, onRetry: ({ code }) => progress.say(`Waiting to try again (${code})`) });
    await upload(patient);
    return await call(patient)(asJobIfLong(name, request), { signal, onProgress: progress.onProgress });
  })();

  // The answer goes out first: the steps have run, even if a picture cannot be saved.
  const { outcome, exitsAs, lines, files = [], link } = tell(answer, request, out);
  if (json) printJson(answer);
  else print([...lines, ...answer.warnings.map(({ code, message }) => `Warning, ${code}: ${message}`)], outcome);
  for (const { path, data, id = "" } of json && !out ? [] : files) {
    await save(path, data === undefined ? await client.getImage(id) : Buffer.from(data, "base64"));
    if (!json) print([`Saved ${path}`]);
  }
  if (link && !json && !service.temporary) print([`Report: ${link}`]);
  return outcome ?? exitsAs ?? "pass";
}

function asJobIfLong<Name extends CommandName>(name: Name, request: RequestOf<Name>): RequestOf<Name> {
  const isLong = (name === "verify" || name === "sequence") && (request.totalTimeoutSec ?? 0) > LIMITS.syncCallSec;
  return isLong ? { ...request, async: true } : request;
}

async function save(path: string, bytes: Uint8Array): Promise<void> {
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, bytes);
  } catch (error) {
    throw mistake(`${path}: could not be saved (${(error as Error).message})`);
  }
}
