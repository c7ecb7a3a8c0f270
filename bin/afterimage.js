#!/usr/bin/env node
// Plain JavaScript that an old Node can parse, so that it gets this message and not a syntax error.
import { spawn } from "node:child_process";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

const { engines } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const needed = Number(engines.node.replace(/^\D+|\..*$/g, ""));

// A checkout has a Node of its own, which an MCP client that starts this file knows nothing of.
const ownNode = fileURLToPath(new URL("../node_modules/node/bin/node", import.meta.url));

if (Number.parseInt(process.versions.node, 10) >= needed) {
  // A checkout runs its source. An installed package has only the build, since Node strips no types in node_modules.
  const source = new URL("../lib/cli/main.ts", import.meta.url);
  import(existsSync(source) ? source.href : "../dist/package/cli.js").catch((error) => {
    console.error(error);
    process.exit(2);
  });
} else if (existsSync(ownNode) && realpathSync(ownNode) !== process.execPath) {
  const child = spawn(ownNode, process.argv.slice(1), { stdio: "inherit" });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
  child.on("exit", (code) => process.exit(code === null ? 2 : code));
} else {
  console.error(`Afterimage needs Node ${needed} or later, and this is ${process.version} (${process.execPath}).`);
  process.exit(2);
}
