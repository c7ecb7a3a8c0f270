// @playwright/mcp with its default settings, on our Chromium, in the fewest calls that its tools with refs allow.
import { mkdtempDisposable, readFile, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { peerLaunchOptions } from "../rig/peers.ts";
import { countingClient, notShown, type Player, refIn, type Target } from "./player.ts";

export async function playwrightPlayer(): Promise<Player> {
  const folder = await mkdtempDisposable(join(tmpdir(), "afterimage-peer-"));
  const launchOptions = { ...(await peerLaunchOptions()), headless: true, chromiumSandbox: false };
  const contextOptions = { viewport: { width: 1280, height: 720 } };
  const browser = { browserName: "chromium", isolated: true, launchOptions, contextOptions };
  await writeFile(join(folder.path, "config.json"), JSON.stringify({ browser }));
  const args = [join(import.meta.dirname, "../../node_modules/@playwright/mcp/cli.js"), "--config", "config.json"];
  const mcp = await countingClient(new StdioClientTransport({ command: process.execPath, args, cwd: folder.path }));
  let snapshot = "";
  let unread: string | undefined;

  async function call(name: string, input: Record<string, unknown>): Promise<void> {
    unread = /\[Snapshot\]\((.*)\)/.exec((await mcp.call(name, input)).text)?.[1] ?? unread;
  }

  /** An action leaves its snapshot in a file. Reading it is a call of the agent's, which is counted as taking no time. */
  async function look(): Promise<string> {
    if (!unread) return snapshot;
    snapshot = await readFile(resolve(folder.path, unread), "utf8");
    mcp.count(`read${JSON.stringify({ path: unread })}`, [snapshot], true);
    unread = undefined;
    return snapshot;
  }

  function refOf(target: Target): string {
    const ref = refIn(snapshot, target, "\\[ref=(\\w+)\\]");
    if (!ref) throw notShown(target, snapshot);
    return ref;
  }

  const goTo = (url: string) => call("browser_navigate", { url });
  return {
    ...mcp,
    open: goTo,
    goTo,
    async work({ fields = [], click }, shows) {
      await look();
      const filling = fields.map(({ value, ...field }) => {
        const type = field.role === "listbox" ? "combobox" : field.role;
        return { target: refOf(field), name: field.name ?? type, type, value };
      });
      const [only] = filling;
      // A lone line of text can be typed and sent in one call.
      if (filling.length === 1 && only?.type === "textbox" && fields[0]?.name)
        await call("browser_type", { target: only.target, text: only.value, submit: true });
      else {
        if (only) await call("browser_fill_form", { fields: filling });
        await call("browser_click", { target: refOf(click) });
      }
      if (!shows || (await look()).includes(shows)) return;
      await call("browser_wait_for", { text: shows });
    },
    close: () => call("browser_close", {}),
    async [Symbol.asyncDispose]() {
      await mcp[Symbol.asyncDispose]();
      await folder.remove();
    },
  };
}
