// Runs a caller's script in the page.

import { LIMITS } from "../../contract/limits.ts";
import { LATE, unlessGone, within } from "../cdp/commands.ts";
import type { Protocol } from "../cdp/session.ts";
import { DEFAULT_TIMEOUT_MS } from "./locate.ts";
import { StepFailure, type Visit } from "./visit.ts";

const IS_FUNCTION = /^\s*(?:async\s*)?(?:function\s*\(|\([^()]*\)\s*=>|\w+\s*=>)/;
const IS_OBJECT = /^\{\s*["'\w]+\s*:.*\}$/s;
/** Runs on the script's value, in the page: a promise is awaited, and what JSON cannot hold is given as text. */
const TO_JSON = `async function () {
  const value = await this;
  const plain = (_, part) =>
    part instanceof Element ? part.outerHTML
    : part instanceof Map ? Object.fromEntries(part)
    : part instanceof Set || part instanceof NodeList || part instanceof HTMLCollection ? [...part]
    : part instanceof Error || typeof part === "bigint" ? String(part)
    : part;
  try { return JSON.stringify(value, plain) } catch { return JSON.stringify(String(value)) }
}`;

/** Takes an expression, statements, a function, or a function's body with `return` and `await`. */
export async function runScript(visit: Visit, script: string, timeout = DEFAULT_TIMEOUT_MS): Promise<unknown> {
  // A script that navigates has no value, and has not failed.
  const json = await within(timeout, unlessGone(jsonOf(visit, script, timeout)));
  if (json === LATE) throw new StepFailure("timeout", `The script did not finish within ${timeout} ms`);
  if (json === undefined) return undefined;
  if (json.length > LIMITS.evaluateResultBytes)
    throw new StepFailure("too_large", "The script ran, but its value is larger than 1 MB");
  return JSON.parse(json);
}

async function jsonOf({ page: { tab } }: Visit, script: string, timeout: number): Promise<string | undefined> {
  const run = (expression: string) =>
    tab.session
      .send("Runtime.evaluate", { expression, replMode: true, awaitPromise: true, userGesture: true, timeout })
      .catch((error: Error) => {
        throw /terminated|Internal error/.test(error.message)
          ? new StepFailure("timeout", `The script did not finish within ${timeout} ms`)
          : error;
      });
  let answer = await run(expressionOf(script));
  // Raised while parsing, so nothing has run yet.
  if (answer.exceptionDetails?.exception?.description === "SyntaxError: Illegal return statement")
    answer = await run(`(async () => {${script}\n})()`);
  const { objectId, value, description } = resultOf(answer);
  if (!objectId) return JSON.stringify(value === undefined ? description : value);
  return resultOf(
    await tab.session.send("Runtime.callFunctionOn", { objectId, functionDeclaration: TO_JSON, awaitPromise: true }),
  ).value;
}

function expressionOf(script: string): string {
  const bare = script.trim().replace(/;$/, "");
  // `function () {}()` reads as a function, and has made its call.
  if (IS_FUNCTION.test(bare)) return /\}\s*\(\)$/.test(bare) ? `(${bare})` : `(${bare}\n)()`;
  // Braces at the start would be read as a block.
  return IS_OBJECT.test(bare) ? `(${bare})` : script;
}

function resultOf({ result, exceptionDetails }: Protocol.Runtime.EvaluateResponse): Protocol.Runtime.RemoteObject {
  if (!exceptionDetails) return result;
  const { exception, text } = exceptionDetails;
  throw new StepFailure(
    "script_error",
    String(exception?.description?.split("\n    at ")[0] ?? exception?.value ?? text).slice(0, 500),
  );
}
