// Turns what steps made into outputs and results, and has `vision` do the comparing and reading that they ask for.

import type { Output, StepResult } from "../contract/browsing/sequence.ts";
import type { Step } from "../contract/browsing/steps.ts";
import { ApiError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import type { StepOutcome } from "../contract/workers/browser-task.ts";
import type { ImageSource, StoredImage } from "../contract/workers/work.ts";
import { type Browsed, stepResults } from "./browse.ts";
import { readImage } from "./read-image.ts";
import type { Services } from "./services.ts";

interface Completed {
  result?: unknown;
  output?: Output;
}

export const sourceOf = ({ data = "" }: StoredImage): ImageSource => ({ data });

export function imageOutput(
  type: Output["type"],
  name: string,
  step_index: number,
  image: StoredImage,
  { images }: Services,
): Output {
  const { data, contentType: content_type, sizeBytes: size_bytes } = image;
  return {
    type,
    name,
    data,
    content_type,
    format: content_type.replace("image/", ""),
    size_bytes,
    step_index,
    image: images.reference(image),
  };
}

export async function completeSteps(
  browsed: Browsed,
  services: Services,
): Promise<{ outputs: Output[]; step_results: StepResult[] }> {
  const { task, outcomes } = browsed;
  const sources = new Map<string, ImageSource>(Object.entries(task.images ?? {}));
  const outputs: Output[] = [];
  for (const [index, step] of task.steps.entries()) {
    const outcome = outcomes[index];
    if (outcome?.status !== "ok") continue;
    if (step.action === "screenshot" && step.name && outcome.product?.kind === "screenshot")
      sources.set(step.name, sourceOf(outcome.product.image));
    try {
      const { result = outcome.result, output } = await complete(step, outcome, sources, services);
      outcome.result = result;
      if (output) outputs.push(output);
    } catch (error) {
      if (!(error instanceof ApiError) || !/^(?:invalid_image|invalid_request|too_large|not_found)$/.test(error.code))
        throw error;
      Object.assign(outcome, { status: "error", code: error.code, error: error.message });
    }
  }
  return { outputs, step_results: stepResults(browsed, outcomes) };
}

async function complete(
  step: Step,
  { product, step_index }: StepOutcome,
  sources: Map<string, ImageSource>,
  services: Services,
): Promise<Completed> {
  const { images } = services;
  const name = ("name" in step && step.name) || `${step.action}-${step_index}`;
  const source = (key: string): ImageSource => {
    const found = sources.get(key);
    if (!found) throw new ApiError("not_found", `The screenshot ${key} was not taken.`);
    return found;
  };

  if (step.action === "screen_diff") {
    const { comparison, image } = await services.vision("diff", {
      a: source(step.a),
      b: source(step.b),
      threshold: step.threshold,
      ignore: step.ignore,
    });
    return { result: { ...comparison, image: images.reference(image) } };
  }
  if (step.action === "diff" && product?.kind === "to-compare") {
    const sides = { a: sourceOf(product.a), b: sourceOf(product.b) };
    const { comparison, image } = await services.vision("diff", {
      ...sides,
      threshold: step.threshold,
      ignore: step.ignore,
      inline: true,
    });
    const { changed_pixels, total_pixels, changed_pct } = comparison;
    const output = {
      ...imageOutput("diff", name, step_index, image, services),
      changed_pixels,
      total_pixels,
      changed_pct,
    };
    return { result: { ...comparison, image: output.image }, output };
  }
  if (step.action === "find_text" && product?.kind !== "text")
    return {
      result: await readImage(
        product?.kind === "to-read" ? sourceOf(product.image) : source(step.input ?? ""),
        step,
        services,
      ),
    };

  switch (product?.kind) {
    case "screenshot":
      return {
        output: {
          ...imageOutput("screenshot", name, step_index, product.image, services),
          tiles: product.tiles?.map(images.reference),
          metadata: product.metadata,
        },
      };
    case "pdf":
      return {
        output: {
          type: "pdf",
          name,
          data: product.data,
          content_type: "application/pdf",
          format: "pdf",
          size_bytes: Buffer.byteLength(product.data, "base64"),
          step_index,
        },
      };
    case "inspection":
      return { result: product.inspection };
    case "observation":
      return { result: product.observation };
    case "text":
      return { result: product.found };
    case "watched":
      return { result: { ...product.watched, image: images.reference(product.watched.image) } };
    default:
      return {};
  }
}

/** Past the inline limit an image keeps its link and loses its bytes. A PDF has no link, so PDFs go first. */
export function withinInlineLimit(outputs: Output[], { warnings }: Browsed): Output[] {
  let room: number = LIMITS.inlineBytes;
  const fitting = new Set<Output>();
  for (const output of outputs.toSorted((a, b) => Number(b.type === "pdf") - Number(a.type === "pdf"))) {
    if (output.size_bytes > room) continue;
    room -= output.size_bytes;
    fitting.add(output);
  }
  if (fitting.size < outputs.length)
    warnings.push({
      code: "not_inline",
      message: "Outputs past 20 MB have no data; fetch an image from its image.url.",
    });
  return outputs.map((output) => (fitting.has(output) ? output : { ...output, data: undefined }));
}
