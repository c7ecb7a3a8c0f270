// Builds the whole package, and takes the libraries from it. Plain JavaScript, since the Node that runs npm may be old.
import { execSync } from "node:child_process";
import { cpSync, readFileSync, rmSync } from "node:fs";

const at = (path) => new URL(path, import.meta.url);
const root = at("../../../");
execSync("npm run prepare", { cwd: root, stdio: ["ignore", 2, 2] });

rmSync(at("dist"), { recursive: true, force: true });
for (const name of ["libraries", "client.js"])
  cpSync(new URL(`dist/package/${name}`, root), at(`dist/${name}`), { recursive: true });
cpSync(new URL("LICENSE", root), at("dist/LICENSE"));

// Of the types, only those that the exports lead to.
const { exports } = JSON.parse(readFileSync(at("package.json"), "utf8"));
const types = new Set(Object.values(exports).flatMap(({ types }) => (types ? at(types).href : [])));
for (const href of types) {
  const built = new URL(href.slice(at("dist/").href.length), new URL("dist/package/", root));
  cpSync(built, new URL(href));
  for (const [, path] of readFileSync(built, "utf8").matchAll(/"(\.[^"]*)\.ts"/g))
    types.add(new URL(`${path}.d.ts`, href).href);
}
