import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join, parse } from "node:path";
import { createClient } from "../client/client.ts";
import { AfterimageError } from "../client/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import type { AnswerOf, RequestOf } from "../contract/operations.ts";
import { jobType } from "../contract/resources/jobs.ts";
import { type Secrets, secretsInAddresses } from "../secrets/gather.ts";
import { hideInError, hideSecrets } from "../secrets/hide.ts";
import { tellUpdate } from "./baselines.ts";
import type { ServiceFlags } from "./flags.ts";
import { junitOf, type TestCase } from "./junit.ts";
import { foldersOf } from "./machine/folders.ts";
import { afterCall } from "./machine/in-session.ts";
import { signInFrom } from "./machine/profile.ts";
import { saveFiles, type WithFiles } from "./machine/saving.ts";
import { readNote } from "./machine/session-notes.ts";
import { COMMANDS, type CommandName } from "./operations.ts";
import { kindOf, type Prepared, prepare, type Reading } from "./requests/request.ts";
import { stepsIn } from "./requests/step-words.ts";
import { secretsIn, type VariableFlags, variablesFrom } from "./requests/variables.ts";
import { existingService, requireService, type Service, temporaryService } from "./service.ts";
import { EXIT, explain, interruption, mistake, type Outcome, print, printJson, showProgress } from "./terminal.ts";

interface RunFlags extends ServiceFlags, VariableFlags {
  profile?: string;
  updateBaselines?: boolean;
  junit?: string;
  out?: string;
  click?: string[];
  text?: string[];
}
type Fields = Record<string, unknown>;

const WORST_FIRST: Outcome[] = ["error", "fail", "uncertain", "pass"];

/** Runs a command for each of its targets, on one service, and sets the worst exit status among them. */
export async function run<Name extends CommandName>(name: Name, args: string[], given: Fields, flags: RunFlags) {
  const fields = { ...shorthands(name, args, given, flags), ...given };
  const sessionId = args[0]?.startsWith("ses_") ? args[0] : given.session_id;
  const env = [...(flags.env ?? []), ...((sessionId ? readNote(String(sessionId))?.env : undefined) ?? [])];
  const isInFields = (name === "diff" && args[1]) || (name === "sweep" && args[0] && kindOf(args[0]) === "url");
  const targets = name === "verify" && args.length > 0 ? args : [isInFields ? undefined : args[0]];
  const calls: Prepared<Name>[] = [];
  const variables = variablesFrom({ ...flags, env }, process.env);
  const secrets = secretsIn(variables);
  const isStepByStep = sessionId !== undefined || name === "open" || name === "act";
  const sendsVariables = variables.some(({ hosts }) => isStepByStep || hosts);
  const reading = { variables, sendsVariables, updatesBaselines: flags.updateBaselines };
  for (const target of targets)
    calls.push(
      await prepareTarget(name, target, fields, reading).catch((error) => Promise.reject(hidden(error, secrets))),
    );

  const signal = interruption();
  await using service = isInSession(name, calls)
    ? requireService(flags)
    : (existingService(flags) ?? (await startService()));
  const cases: TestCase[] = [];
  for (const [index, call] of calls.entries()) {
    if (signal.aborted) throw signal.reason;
    const label = calls.length > 1 ? String(targets[index]) : undefined;
    const out = label && flags.out ? join(flags.out, `${index + 1}-${parse(label).name}`) : flags.out;
    if (label && !flags.json) print(index > 0 ? ["", label] : [label]);
    const startedAt = Date.now();
    const ended = await perform(name, call, service, { ...flags, out, secrets }, signal).catch((thrown) => {
      const error = hidden(thrown, secrets);
      explain(error, flags.json === true);
      return { outcome: "error" as const, lines: [error instanceof Error ? error.message : String(error)] };
    });
    const title = targets[index] ?? name;
    cases.push({
      name: hideSecrets(title, [...secrets, ...secretsInAddresses(title)]),
      ms: Date.now() - startedAt,
      ...ended,
    });
  }
  if (flags.junit) await save(flags.junit, Buffer.from(junitOf(cases)));
  process.exitCode = EXIT[WORST_FIRST.find((worst) => cases.some(({ outcome }) => outcome === worst)) ?? "error"];
}

const hidden = (error: unknown, secrets: Secrets): unknown =>
  error instanceof AfterimageError
    ? new AfterimageError(hideSecrets(error.toJSON(), secrets))
    : hideInError(error, secrets);

const isInSession = (name: CommandName, calls: { request: object }[]): boolean =>
  name === "open" || calls.some(({ request }) => "session_id" in request || "since" in request);

/** The fields that a command's arguments and short flags stand for. */
function shorthands(name: CommandName, [first = "", ...rest]: string[], given: Fields, flags: RunFlags): Fields {
  const [second] = rest;
  if (name === "diff" && second) return { ...side("a", first), ...side("b", second) };
  if ((name === "find-text" || name === "observe") && second) return { query: second };
  if (name === "log" && second) return { id: second };
  if (name === "sweep" && first && kindOf(first) === "url") return { urls: [first, ...rest] };
  if (name === "sweep" && second)
    throw mistake("Give URLs, or one request file.", "For a session's sign-in, give --session-id.");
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

function prepareTarget<Name extends CommandName>(
  name: Name,
  target: string | undefined,
  fields: Fields,
  reading: Reading,
) {
  const withField = (field: string) => prepare(name, undefined, { ...fields, [field]: target }, reading);
  if (target?.startsWith("ses_") && name !== "diff") return withField("session_id");
  const kind = target === undefined ? "request" : kindOf(target);
  if (kind === "request") return prepare(name, target, fields, reading);
  if (name === "diff") throw mistake("Give two things to compare, or a request in a JSON or YAML file.");
  if (kind !== "image") return withField(kind);
  if (name === "find-text") return withField("input");
  throw mistake(`${target}: is an image, and ${name} takes a page`, "verify takes images as --before and --after.");
}

async function startService(): Promise<Service> {
  using _progress = showProgress("Starting Chromium");
  return await temporaryService();
}

async function perform<Name extends CommandName>(
  name: Name,
  { request, upload, baselines, screenshots }: Prepared<Name>,
  service: Service,
  { json, out, secrets, env = [], profile }: RunFlags & { secrets: Secrets },
  signal: AbortSignal,
): Promise<Pick<TestCase, "outcome" | "lines">> {
  const { call, tell } = COMMANDS[name];
  const client = createClient(service);
  const { session_id, url, authState } = request as Partial<RequestOf<"open">>;
  if (profile !== undefined && (session_id ?? authState) !== undefined)
    throw mistake("--profile starts a new session, and supplies its authState.");
  const signIn = profile === undefined ? undefined : signInFrom(profile, url);
  const asked = signIn ? { ...request, authState: signIn.authState } : request;
  const answer = await (async () => {
    using progress = showProgress(`Running ${name}`);
    const patient = createClient({ ...service, onRetry: ({ code }) => progress.say(`Waiting to try again (${code})`) });
    await upload(patient);
    const options = { signal, onProgress: progress.onProgress };
    return hideSecrets(await call(patient)(asJobIfLong(name, asked), options), secrets);
  })();

  const begun = name === "open" && !session_id ? { env, profile: signIn?.use } : undefined;
  const inSession = begun ? (answer as AnswerOf<"open">).session_id : session_id;
  const savesDownloads = name === "act" || inSession !== undefined;
  const saved = await saveFiles(
    answer as WithFiles,
    screenshots,
    savesDownloads ? await foldersOf(["."]) : undefined,
    client,
  );
  answer.warnings.push(...saved.warnings, ...(inSession ? await afterCall(inSession, client, begun) : []));

  // The answer goes out first: the steps have run, even if a picture cannot be saved.
  const told = tell(answer, request, out);
  const {
    outcome,
    exitsAs,
    lines,
    files = [],
    link,
  } = baselines.length > 0 ? tellUpdate(told, answer as AnswerOf<"verify">, baselines) : told;
  if (json) printJson(answer);
  else print([...lines, ...answer.warnings.map(({ code, message }) => `Warning, ${code}: ${message}`)], outcome);
  if (!json && saved.paths.length > 0) print(saved.paths.map((path) => `Saved ${path}`));
  for (const { path, data, id = "" } of files.filter(({ always }) => always || out || !json)) {
    await save(path, data === undefined ? await client.getImage(id) : Buffer.from(data, "base64"));
    if (!json) print([`Saved ${path}`]);
  }
  if (link && !json && !service.temporary) print([`Report: ${link}`]);
  return {
    outcome: outcome ?? exitsAs ?? "pass",
    lines: link && !service.temporary ? [...lines, `Report: ${link}`] : lines,
  };
}

function asJobIfLong<Name extends CommandName>(name: Name, request: RequestOf<Name>): RequestOf<Name> {
  const isLong =
    jobType.safeParse(name).success && ((request as RequestOf<"verify">).totalTimeoutSec ?? 0) > LIMITS.syncCallSec;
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
