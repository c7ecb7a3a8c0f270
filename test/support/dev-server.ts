import { mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createServer, type Plugin } from "vite";

/** Vite's dev server on these files, with the project's own packages. `edit` saves a file, as an editor does. */
export async function startDevServer(files: Record<string, string>, plugins: Plugin[] = []) {
  const root = await mkdtemp(join(tmpdir(), "afterimage-dev-"));
  const edit = (name: string, text: string) => writeFile(join(root, name), text);
  await symlink(join(import.meta.dirname, "../../node_modules"), join(root, "node_modules"));
  await Promise.all(Object.entries(files).map(([name, text]) => edit(name, text)));
  const vite = await createServer({
    root,
    plugins,
    configFile: false,
    logLevel: "silent",
    cacheDir: join(root, ".vite"),
    server: { host: "127.0.0.1", port: 0 },
  });
  await vite.listen();
  return {
    origin: new URL(String(vite.resolvedUrls?.local[0])).origin,
    edit,
    async [Symbol.asyncDispose]() {
      await vite.close();
      await rm(root, { recursive: true, force: true });
    },
  };
}
