import { getMimeType } from "hono/utils/mime";
import type { StepOf } from "../../../contract/browsing/steps.ts";
import type { GivenFile } from "../../../injected/input/files.ts";
import type { Protocol } from "../../cdp/session.ts";
import type { Frame } from "../../page/frame.ts";
import { inEveryFrame } from "../../page/frames.ts";
import { countdown } from "../../page/locate.ts";
import { StepFailure } from "../../page/visit.ts";
import type { Call } from "../call.ts";
import { beforeInput } from "../input.ts";
import { unlessLeaving } from "../leaving.ts";
import { clickTarget } from "../pointer/click.ts";
import { reachField, waitWindow } from "./reach-field.ts";

const CHOOSER_OPENS_WITHIN_MS = 2000;

export async function upload(step: StepOf<"upload">, call: Call, index: number): Promise<undefined> {
  const { field, frame, target } = await reachField(
    call,
    step,
    ({ kind, type }) => kind === "file" || kind === "none" || type === "toggle",
  );
  const files = step.files.map(({ name, contentType, data }) => ({
    name,
    contentType: contentType ?? getMimeType(name.toLowerCase())?.split(";")[0],
    // The page's decoder does not take the URL-safe alphabet.
    data: Buffer.from(data, "base64").toString("base64"),
  }));
  if (field.kind === "file") await beforeInput(call, { step: index, commits: false, target });
  const refusal = await (field.kind === "file"
    ? unlessLeaving(call, frame.call("giveFiles", field.id, files))
    : throughChooser(step, call, index, files));
  if (refusal) throw new StepFailure("value_rejected", `${step.selector} ${refusal}`);
}

/** Clicks a button of the page's own, and gives the files to the field or the picker that it opens. */
async function throughChooser(step: StepOf<"upload">, call: Call, index: number, files: GivenFile[]) {
  const { session, frames } = call.page.tab;
  const left = countdown(step);
  let opened: Protocol.Page.FileChooserOpenedEvent | undefined;
  const note = (event: Protocol.Page.FileChooserOpenedEvent) => {
    opened ??= event;
  };
  const holdPickers = (hold: boolean) => inEveryFrame(call, (frame) => frame.call("holdPickers", hold));
  session.on("Page.fileChooserOpened", note);
  await holdPickers(true);
  try {
    await clickTarget(call, step, index);
    for (const mayStillCome = waitWindow(call, CHOOSER_OPENS_WITHIN_MS, left); mayStillCome(); ) {
      const frame = opened && frames.get(opened.frameId);
      if (frame && opened?.backendNodeId)
        return await unlessLeaving(call, frame.call("giveFiles", await frame.idOfNode(opened.backendNodeId), files));
      const [picker] = (await unlessLeaving(call, inEveryFrame(call, answerIfAsked(files)))) ?? [];
      if (picker) return picker.refusal;
      await call.page.journal.news(25);
    }
  } finally {
    session.off("Page.fileChooserOpened", note);
    await unlessLeaving(call, holdPickers(false));
  }
  throw new StepFailure("wrong_element", `${step.selector} is not a file field. It was clicked, and asked for no file`);
}

/** The files cross to a frame only when it waits for them. */
const answerIfAsked = (files: GivenFile[]) => async (frame: Frame) =>
  (await frame.call("isPicking")) ? frame.call("answerPicker", files) : undefined;
