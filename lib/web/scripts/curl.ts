import { curlCommand } from "../written.ts";
import { byId } from "./dom.ts";
import { currentDraft } from "./editor.ts";
import { baseUrl, currentKey } from "./service.ts";

export async function copyAsCurl(): Promise<void> {
  const { route, text } = currentDraft();
  const command = curlCommand(baseUrl, route, text, currentKey());
  // A page that is served over plain HTTP has no clipboard.
  const copied = await navigator.clipboard?.writeText(command).then(
    () => true,
    () => false,
  );
  const shown = Object.assign(byId("curl"), { textContent: command, hidden: false });
  if (!copied) getSelection()?.selectAllChildren(shown);
  byId("copy-note").textContent = copied ? "Copied." : "The browser would not copy it, so it is selected below.";
}
