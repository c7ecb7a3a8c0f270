/**
 * Records what real libraries send and answer, into ../captured. They are installed in FOLDER, outside the project.
 *
 *   node test/protocols/capture/main.ts FOLDER MODULE NAME     # such as: /tmp/libraries rpc trpc
 */
import { execFileSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join, resolve } from "node:path";

const [folder, module, name] = process.argv.slice(2);
const here = import.meta.dirname;
process.env.CAPTURED = join(here, "../captured");
cpSync(here, folder, { recursive: true });
process.chdir(resolve(folder));
if (!existsSync("node_modules")) execFileSync("npm", ["install", "--ignore-scripts", "--legacy-peer-deps"]);
await (await import(resolve(`${module}.ts`)))[name]();
process.exit();
