// Afterimage, by `afterimage mcp` on standard input and output, as the peer is.
import { join } from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import type { ActAnswer } from "../../lib/contract/browsing/act.ts";
import type { OpenAnswer } from "../../lib/contract/browsing/open.ts";
import { countingClient, notShown, type Player, refIn, type Target } from "./player.ts";

const ACTIONS: Record<string, string> = { textbox: "fill", checkbox: "check", combobox: "select", listbox: "select" };

export async function afterimagePlayer(): Promise<Player> {
  const args = [join(import.meta.dirname, "../../lib/cli/main.ts"), "mcp"];
  const env = { ...process.env, AFTERIMAGE_URL: "", AWS_EC2_METADATA_DISABLED: "true" };
  const mcp = await countingClient(new StdioClientTransport({ command: process.execPath, args, env }));
  let session_id = "";
  /** The newest first. An answer has only what is new, so a ref may be in an earlier one. */
  let outlines: string[] = [];

  function selectorOf(target: Target): string {
    const ref = outlines.map((outline) => refIn(outline, target, "\\[(e\\d+)\\]")).find(Boolean);
    if (!ref) throw notShown(target, outlines[0] ?? "");
    return `ref=${ref}`;
  }

  async function act(steps: object[], shows?: string): Promise<void> {
    const expect = shows && [{ type: "text", text: shows }];
    const { facts, text } = await mcp.call<ActAnswer>("act", { session_id, steps, expect });
    outlines.unshift(facts.outline);
    if (shows ? facts.verdict !== "pass" : !["accepted", "changed", "asks"].includes(facts.outcome))
      throw new Error(text);
  }

  return {
    ...mcp,
    async open(url) {
      const { facts } = await mcp.call<OpenAnswer>("open", { url });
      [session_id, outlines] = [facts.session_id, [facts.outline]];
    },
    goTo: (url) => act([{ action: "navigate", url }]),
    work({ fields = [], click }, shows) {
      const filling = fields.map((field) => {
        const action = ACTIONS[field.role];
        return { action, selector: selectorOf(field), value: action === "check" ? undefined : field.value };
      });
      return act([...filling, { action: "click", selector: selectorOf(click) }], shows);
    },
    close: async () => void (await mcp.call("close", { session_id })),
  };
}
