import { LIMITS } from "../contract/limits.ts";
import type { VisionResult, VisionTask, VisionTaskName } from "../contract/workers/vision-task.ts";
import type { EncodedImage, ImageSource, StoredImage, Work, Workspace } from "../contract/workers/work.ts";
import { compareAndDraw } from "./compare.ts";
import { crop } from "./crop.ts";
import { contentTypeOf, decode, type Pixels } from "./decode.ts";
import { encodePng, toSharp } from "./encode.ts";
import { readLines } from "./ocr/read.ts";

const VIEW_PNG_BYTES = 750_000;

const TASKS: { [Name in VisionTaskName]: Work<VisionTask<Name>, VisionResult<Name>> } = {
  async diff(task, workspace) {
    const [a, b] = await Promise.all([load(task.a, "a", workspace), load(task.b, "b", workspace)]);
    const { comparison, picture } = await compareAndDraw(a, b, task);
    workspace.deadline.signal.throwIfAborted();
    return { comparison, image: put(picture, task.inline, workspace) };
  },

  async read({ image, region }, workspace) {
    return { lines: await readLines(await load(image, "input", workspace), region, workspace.deadline) };
  },

  async store({ image, png }, workspace) {
    const bytes = await workspace.read(image);
    const pixels = await decode(bytes);
    const asItCame = { bytes, contentType: contentTypeOf(bytes), width: pixels.width, height: pixels.height };
    return { image: put(png ? await encodePng(pixels) : asItCame, png, workspace) };
  },

  async view({ image, region, maxSide }, workspace) {
    const pixels = await load(image, "image", workspace);
    const sized = toSharp(region ? crop(pixels, region) : pixels)
      .flatten({ background: "white" })
      .resize(maxSide, maxSide, { fit: "inside", withoutEnlargement: true });
    const png = await sized.clone().png().toBuffer({ resolveWithObject: true });
    const { data, info } =
      png.data.length <= VIEW_PNG_BYTES ? png : await sized.jpeg({ quality: 85 }).toBuffer({ resolveWithObject: true });
    return { contentType: contentTypeOf(data), width: info.width, height: info.height, data: data.toString("base64") };
  },
};

export const visionWork: Work<VisionTask, VisionResult> = (task, workspace) => run(task, workspace);

function run<Name extends VisionTaskName>(task: VisionTask<Name>, workspace: Workspace): Promise<VisionResult<Name>> {
  return TASKS[task.task](task, workspace);
}

async function load(source: ImageSource, name: string, workspace: Workspace): Promise<Pixels> {
  const bytes = await workspace.read(source);
  workspace.deadline.signal.throwIfAborted();
  return decode(bytes, name);
}

function put(image: EncodedImage, inline: boolean | undefined, workspace: Workspace): StoredImage {
  const stored = workspace.putImage(image);
  return inline && image.bytes.length <= LIMITS.inlineBytes
    ? { ...stored, data: image.bytes.toString("base64") }
    : stored;
}
