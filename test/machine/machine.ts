import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { OwnMachine } from "../../lib/cli/mcp/own-machine.ts";
import { BIN, envFor, quietEnv, scratch } from "../interfaces/programs.ts";

const factsIn = (result) => ({
  ...JSON.parse(result.content[0].text),
  ...result.structuredContent,
  isError: result.isError,
  image64: result.content.find(({ type }) => type === "image")?.data,
  whole: JSON.stringify(result),
});

/** The tools as `afterimage mcp` serves them, without a process of their own. */
export function toolsOn(service, settings = {}) {
  const connection = { baseUrl: service.origin, key: service.key };
  const machine = new OwnMachine(connection, { workingFolder: "/", variables: [], ...settings });
  const signal = new AbortController().signal;
  return (name, input) => machine.call({ name, input, signal, roots: () => [] }).then(factsIn);
}

/** `afterimage mcp` itself, on a service that is running. */
export async function startMcp(
  service,
  flags,
  { cwd = "/", env = {}, roots = undefined, mode = "legacy", person = undefined } = {},
) {
  const client = new Client(
    { name: "test", version: "1" },
    { versionNegotiation: { mode }, capabilities: { roots: roots && {}, elicitation: person && {} } },
  );
  if (roots)
    client.setRequestHandler("roots/list", () => ({ roots: roots.map((path) => ({ uri: `file://${path}` })) }));
  if (person) client.setRequestHandler("elicitation/create", ({ params }) => person(params.message));
  const own = { ...quietEnv(), ...envFor(service), ...env };
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [BIN, "mcp", ...flags],
    cwd,
    env: own,
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return {
    client,
    pid: transport.pid,
    use: (name, input) => client.callTool({ name, arguments: input }).then(factsIn),
  };
}

/** A folder that goes with the test. */
export async function folder(files = {}) {
  const made = await scratch(files);
  onTestFinished(made[Symbol.asyncDispose]);
  return made.path;
}

export const click = (selector) => ({ action: "click", selector });
export const fill = (selector, value) => ({ action: "fill", selector, value });
export const evaluate = (script) => ({ action: "evaluate", script });
/** How a step names a variable. */
export const named = (name) => `\${${name}}`;
