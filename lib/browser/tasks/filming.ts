import type { EncodedImage, StoredImage } from "../../contract/workers/work.ts";
import { startFilm } from "../capture/film.ts";
import { shoot } from "../capture/shoot.ts";
import type { Call } from "../steps/call.ts";

export interface Filming extends Disposable {
  end(): Promise<StoredImage | undefined>;
}

/** Starts the film, if the task asks for one. Whatever any picture of the call masks, the film masks too. */
export async function filmSteps(call: Call): Promise<Filming | undefined> {
  const { record, steps, verify } = call.task;
  if (!record) return undefined;
  const mask = [...new Set([verify, ...steps].flatMap((each) => (each && "mask" in each && each.mask) || []))];
  const screen = async (): Promise<EncodedImage> => (await shoot(call, { mask, undisturbed: true })).image;
  const film = startFilm(call, await screen(), mask);
  return {
    [Symbol.dispose]: film[Symbol.dispose],
    async end() {
      const image = await film.end(await screen());
      return image && call.workspace.putImage(image);
    },
  };
}
