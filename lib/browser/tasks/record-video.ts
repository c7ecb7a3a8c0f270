import type { EncodedImage, StoredImage } from "../../contract/workers/work.ts";
import { shoot } from "../capture/shoot.ts";
import { startVideo } from "../capture/video.ts";
import type { Call } from "../steps/call.ts";

export interface StepsVideo extends Disposable {
  end(): Promise<StoredImage | undefined>;
}

/** Starts the video, if the task asks for one. Whatever any screenshot of the call masks, the video masks too. */
export async function recordVideo(call: Call): Promise<StepsVideo | undefined> {
  const { record, steps, verify } = call.task;
  if (!record) return undefined;
  const mask = [...new Set([verify, ...steps].flatMap((each) => (each && "mask" in each && each.mask) || []))];
  const screen = async (): Promise<EncodedImage> => (await shoot(call, { mask, undisturbed: true })).image;
  const video = startVideo(call, await screen(), mask);
  return {
    [Symbol.dispose]: video[Symbol.dispose],
    async end() {
      const image = await video.end(await screen());
      return image && call.workspace.putImage(image);
    },
  };
}
