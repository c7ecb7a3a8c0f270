import { getMimeType } from "hono/utils/mime";
import type { StepOf } from "../../contract/steps.ts";
import type { Protocol } from "../cdp/session.ts";
import type { Frame } from "../page/frame.ts";
import { holds, StepFailure } from "../page/visit.ts";
import type { Call } from "./call.ts";
import { beforeInput } from "./input.ts";
import { press, unlessLeaving } from "./pointer.ts";
import { reachField } from "./reach-field.ts";

const CHOOSER_OPENS_WITHIN_MS = 2000;

export async function upload(step: StepOf<"upload">, call: Call, index: number): Promise<undefined> {
  const { field, frame, target } = await reachField(call, step, ({ kind }) => kind === "file" || kind === "none");
  const input = field.kind === "file" ? { frame, id: field.id } : await openChooser(step, call, index);
  await beforeInput(call, { step: index, commits: false, target });
  const files = step.files.map(({ name, contentType, data }) => ({
    name,
    contentType: contentType ?? getMimeType(name.toLowerCase())?.split(";")[0],
    // The page's decoder does not take the URL-safe alphabet.
    data: Buffer.from(data, "base64").toString("base64"),
  }));
  const refusal = await unlessLeaving(call, input.frame.call("giveFiles", input.id, files));
  if (refusal) throw new StepFailure("value_rejected", `${step.selector} ${refusal}`);
}

/** Clicks a button of the page's own, and answers with the file field that it opens. */
async function openChooser(step: StepOf<"upload">, call: Call, index: number): Promise<{ frame: Frame; id: number }> {
  const { session, frames } = call.page.tab;
  let opened: Protocol.Page.FileChooserOpenedEvent | undefined;
  const note = (event: Protocol.Page.FileChooserOpenedEvent) => {
    opened ??= event;
  };
  session.on("Page.fileChooserOpened", note);
  try {
    await press(call, step, index);
    await holds(call, Date.now() + CHOOSER_OPENS_WITHIN_MS, () => opened !== undefined);
  } finally {
    session.off("Page.fileChooserOpened", note);
  }
  const frame = opened && frames.get(opened.frameId);
  if (frame && opened?.backendNodeId) return { frame, id: await frame.idOfNode(opened.backendNodeId) };
  throw new StepFailure("wrong_element", `${step.selector} is not a file field. It was clicked, and asked for no file`);
}
