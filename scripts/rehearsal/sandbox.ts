import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import type { ServerResponse } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough, type Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { serveOnLoopback } from "./loopback.ts";
import { type ProcessFacts, processTree } from "./process-tree.ts";

export interface SandboxSettings {
  folder: string;
  arn: string;
  env: Record<string, string>;
  timeoutSec: number;
  /** A program that speaks Lambda's Runtime API. */
  runtimeClient?: string;
  log(line: string): void;
}

/** One execution environment: a process with an empty temporary folder. It and its children are frozen between invocations. */
export interface Sandbox extends AsyncDisposable {
  isIdle(): boolean;
  processes(): ProcessFacts[];
  /** Resolves when the answer begins, and rejects if the function fails or times out before that. */
  invoke(payload: string): Promise<Readable>;
}

export async function startSandbox(settings: SandboxSettings): Promise<Sandbox> {
  const { folder, arn, timeoutSec, runtimeClient = join(import.meta.dirname, "runtime-client.ts") } = settings;
  let asking = Promise.withResolvers<ServerResponse>();
  let answer: PromiseWithResolvers<Readable> | undefined;
  let timeout: NodeJS.Timeout | undefined;
  let state: "starting" | "busy" | "answered" | "frozen" | "gone" = "starting";

  const api = await serveOnLoopback(async (request, response) => {
    if (request.url?.endsWith("/next")) {
      if (state === "answered") {
        tree.freeze();
        state = "frozen";
      }
      return asking.resolve(response);
    }
    if (request.url?.endsWith("/response")) {
      const body = request.pipe(new PassThrough());
      request.on("error", (error) => body.destroy(error));
      answer?.resolve(body);
      await once(request, "end");
    } else {
      answer?.reject(new Error(await text(request)));
    }
    clearTimeout(timeout);
    state = "answered";
    response.writeHead(202).end();
  });

  const temporary = await mkdtemp(join(tmpdir(), "afterimage-sandbox-"));
  const env = { ...settings.env, AWS_LAMBDA_RUNTIME_API: api.host, LAMBDA_TASK_ROOT: folder, TMPDIR: temporary };
  const child = spawn(process.execPath, [runtimeClient], { cwd: folder, env, stdio: ["ignore", "pipe", "pipe"] });
  const recent: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on("line", (line) => {
      if (recent.push(line) > 20) recent.shift();
      settings.log(line);
    });
  }
  if (child.pid === undefined) throw (await once(child, "error"))[0];
  const tree = processTree(child.pid);
  child.once("exit", tree.kill);
  const exited = once(child, "close").then(() => {
    state = "gone";
    clearTimeout(timeout);
    answer?.reject(new Error(`The function's process ended:\n${recent.join("\n")}`));
  });

  return {
    isIdle: () => state === "frozen" || state === "answered",
    processes: tree.list,
    invoke(payload) {
      state = "busy";
      tree.thaw();
      answer = Promise.withResolvers();
      timeout = setTimeout(tree.kill, timeoutSec * 1000);
      void asking.promise.then((response) => {
        asking = Promise.withResolvers();
        response.writeHead(200, {
          "Content-Type": "application/json",
          "Lambda-Runtime-Aws-Request-Id": randomUUID(),
          "Lambda-Runtime-Deadline-Ms": Date.now() + timeoutSec * 1000,
          "Lambda-Runtime-Invoked-Function-Arn": arn,
        });
        response.end(payload);
      });
      return answer.promise;
    },
    async [Symbol.asyncDispose]() {
      tree.kill();
      await exited;
      api[Symbol.dispose]();
      await rm(temporary, { recursive: true, force: true, maxRetries: 10 });
    },
  };
}
