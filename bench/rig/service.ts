import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdir, mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

export interface Reply {
  status: number;
  headers: Headers;
  body: Buffer;
}

export interface Caller {
  call(path: string, body?: object, method?: string): Promise<Reply>;
  /** The answer's JSON. Throws unless the status is 2xx. */
  json<Answer>(path: string, body?: object): Promise<Answer>;
}

export interface Service extends Caller, AsyncDisposable {
  pid: number;
  origin: string;
  /** The operator's. */
  key: string;
  /** Its own temporary and cache folder. */
  scratch: string;
  newAccount(plan: string): Promise<Caller>;
}

const LONGEST_CALL_MS = 70_000;

/** The service as a user starts it: its own process, over HTTP, with keys, metering and storage. */
export async function startService(env: Record<string, string> = {}): Promise<Service> {
  const folder = await mkdtempDisposable(join(tmpdir(), "afterimage-bench-"));
  const [key, scratch] = [randomUUID(), join(folder.path, "scratch")];
  await mkdir(scratch);
  const settings = {
    PORT: "0",
    AFTERIMAGE_DATA_DIR: join(folder.path, "data"),
    AFTERIMAGE_API_KEY: key,
    AFTERIMAGE_CACHE_DIR: join(scratch, "cache"),
    TMPDIR: scratch,
  };
  const child = spawn(process.execPath, [join(import.meta.dirname, "../../lib/cli/main.ts"), "serve"], {
    env: { ...process.env, ...settings, ...env, AWS_EC2_METADATA_DISABLED: "true" },
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  let origin: string | undefined;
  for await (const line of createInterface(child.stdout)) {
    origin = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
    if (origin) break;
  }
  if (!origin || child.pid === undefined) throw new Error("The service did not start.");
  child.stdout.resume();

  const callerWith = (own: string): Caller => {
    const call: Caller["call"] = async (path, body, method = body ? "POST" : "GET") => {
      const sent = { method, headers: { "x-api-key": own }, body: body && JSON.stringify(body) };
      const response = await fetch(`${origin}/api/v1${path}`, {
        ...sent,
        signal: AbortSignal.timeout(LONGEST_CALL_MS),
      });
      return { status: response.status, headers: response.headers, body: Buffer.from(await response.arrayBuffer()) };
    };
    return {
      call,
      async json(path, body) {
        const reply = await call(path, body);
        if (reply.status >= 300) throw new Error(`${path} answered ${reply.status}: ${reply.body}`);
        return JSON.parse(String(reply.body));
      },
    };
  };
  const operator = callerWith(key);
  return {
    ...operator,
    pid: child.pid,
    origin,
    key,
    scratch,
    newAccount: async (plan) => callerWith((await operator.json<{ key: string }>("/keys", { plan })).key),
    async [Symbol.asyncDispose]() {
      child.kill("SIGTERM");
      await exited;
      await folder.remove();
    },
  };
}
