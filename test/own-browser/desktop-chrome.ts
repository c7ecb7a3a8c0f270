// A person's Chrome: Debian's, in a window, with the back-forward cache, prerendering and background tabs left on.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempDisposable, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { until } from "../support/until.ts";

export const hasDesktopChrome = ["Xvfb", "chromium", "xdotool"].every(
  (program) => spawnSync("sh", ["-c", `command -v ${program}`]).status === 0,
);

/** With `optIn`, debugging is switched on as at chrome://inspect/#remote-debugging, and not by a flag. */
export async function startDesktopChrome({ optIn = false, url = "about:blank" } = {}) {
  const profile = await mkdtempDisposable(join(tmpdir(), "afterimage-chrome-"));
  const portFile = join(profile.path, "DevToolsActivePort");
  if (optIn) {
    await writeFile(join(profile.path, "Local State"), '{"devtools":{"remote_debugging":{"user-enabled":true}}}');
    // Chrome takes the port that it had last, and otherwise 9222, which may be the developer's own Chrome's.
    await writeFile(portFile, "0\n");
  }
  const xvfb = spawn("Xvfb", ["-displayfd", "1", "-screen", "0", "1200x900x24", "-nolisten", "tcp"]);
  const env = { ...process.env, DISPLAY: `:${String(await once(xvfb.stdout, "data")).trim()}` };
  const flags = [
    `--user-data-dir=${profile.path}`,
    "--no-first-run",
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--window-position=0,0",
    "--window-size=1200,900",
    ...(optIn ? [] : ["--remote-debugging-port=0"]),
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  const chrome = spawn("chromium", [...flags, url], { env, stdio: "ignore" });
  const exited = once(chrome, "exit");
  let port = 0;
  await until(async () => {
    port = Number.parseInt(await readFile(portFile, "utf8").catch(() => ""), 10);
    return port > 0;
  }, 60);
  const cdpUrl = `http://127.0.0.1:${port}`;
  return {
    cdpUrl,
    person: (...words) => String(execFileSync("xdotool", words, { env })),
    openTab: (address) => fetch(`${cdpUrl}/json/new?${address}`, { method: "PUT" }),
    async [Symbol.asyncDispose]() {
      chrome.kill();
      await exited;
      xvfb.kill();
      await until(() =>
        profile.remove().then(
          () => true,
          () => false,
        ),
      );
    },
  };
}
