import type { StepOf } from "../../../contract/steps.ts";
import { Obstacle, waitForElement } from "../../page/locate.ts";
import type { Call } from "../call.ts";
import { beforeInput } from "../input.ts";
import { targetOf } from "./reach.ts";

export async function selectText(step: StepOf<"select_text">, call: Call, index: number): Promise<undefined> {
  const lacks = new Obstacle(step.text === undefined ? "holds no text" : `does not hold "${step.text}"`);
  await waitForElement(call, step, 1, async (match) => {
    const { frame } = match.placed;
    await frame.call("scrollToElement", match.id, true);
    await beforeInput(call, { step: index, commits: false, target: await targetOf(call, match) });
    return (await frame.call("selectText", match.id, step.text)) || lacks;
  });
}
