import type { StepOf } from "../../../contract/browsing/steps.ts";
import { fromFrame, type PlacedFrame } from "../../page/frames.ts";
import { Obstacle, waitForElement } from "../../page/locate.ts";
import type { Call } from "../call.ts";
import { beforeInput } from "../input.ts";
import { pressChord } from "../keys.ts";
import { aFrameLater, nextFrame } from "../leaving.ts";
import { movePointer, sendButton } from "./devices.ts";
import { targetOf } from "./reach.ts";

const bare = (text: string): string => text.replace(/\s/g, "").toLowerCase();

export async function selectText(step: StepOf<"select_text">, call: Call, index: number): Promise<undefined> {
  const { text } = step;
  const lacks = new Obstacle(text === undefined ? "contains no text" : `does not contain "${text}"`);
  await waitForElement(call, step, 1, async (match) => {
    const { frame } = match.placed;
    await frame.call("scrollToElement", match.id, true);
    await beforeInput(call, { step: index, commits: false, target: await targetOf(call, match) });
    const field = await frame.call("fieldOf", match.id);
    if (field.kind !== "editor") return (await frame.call("selectText", match.id, text)) || lacks;
    return (
      (await selectInEditor(call, match.placed, field.id, text)) || new Obstacle(`${lacks.why} in the lines in view`)
    );
  });
}

/** Such an editor draws a selection of its own, and takes no notice of the page's. */
async function selectInEditor(call: Call, placed: PlacedFrame, id: number, text?: string): Promise<boolean> {
  const { frame } = placed;
  if ((await frame.call("focus", id)) !== "focused") return false;
  if (text === undefined) await pressChord(call, ["Control", "a"]);
  else {
    const ends = await aFrameLater(call, () => frame.call("endsOfWords", id, text));
    const [from, to] = ends?.map((end) => fromFrame(placed, { ...end, width: 0, height: 0 })) ?? [];
    if (!from || !to) return false;
    await movePointer(call, from);
    await sendButton(call, "mousePressed", from);
    await movePointer(call, to, {}, true);
    await nextFrame(call);
    await sendButton(call, "mouseReleased", to);
  }
  const selected = (await aFrameLater(call, () => frame.call("selectedText"))) ?? "";
  return text === undefined ? selected !== "" : bare(selected) === bare(text);
}
