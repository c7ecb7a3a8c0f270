import type { DiffAnswer, DiffRequest } from "../contract/browsing/diff.ts";
import type { Box, ImageReference, Warning } from "../contract/values.ts";
import type { ImageSource } from "../contract/workers/work.ts";
import { browseOnce } from "./browse.ts";
import { sourceOf } from "./products.ts";
import type { Services } from "./services.ts";
import { stepFrom } from "./step-from.ts";

export async function diff(request: DiffRequest, services: Services): Promise<DiffAnswer> {
  const startedAt = Date.now();
  // Both end before either's error is answered, so that no work outlives the call.
  const sides = [side("a", request, services), side("b", request, services)] as const;
  await Promise.allSettled(sides);
  const [a, b] = await Promise.all(sides);
  const ignore = [...(request.ignore ?? []), ...a.masked, ...b.masked];
  const { comparison, image } = await services.vision("diff", {
    a: a.source,
    b: b.source,
    threshold: request.threshold,
    ignore,
    inline: true,
  });
  const tooLarge = { code: "not_inline", message: "The image is over 20 MB, so diff_image is its link." };
  const reference = services.images.reference(image);
  return {
    ...comparison,
    diff_image: image.data ? `data:${image.contentType};base64,${image.data}` : reference.url,
    image: reference,
    image_a: a.screenshot,
    image_b: b.screenshot,
    url_a: request.url_a,
    url_b: request.url_b,
    warnings: [...a.warnings, ...b.warnings, ...(image.data ? [] : [tooLarge])],
    duration_ms: Date.now() - startedAt,
  };
}

async function side(
  name: "a" | "b",
  request: DiffRequest,
  services: Services,
): Promise<{ source: ImageSource; screenshot?: ImageReference; masked: Box[]; warnings: Warning[] }> {
  const reference = request[name];
  if (reference !== undefined)
    return { source: await services.images.resolve(reference, name), masked: [], warnings: [] };
  const page = { ...request, url: request[`url_${name}`], html: request[`html_${name}`] };
  // A lossy format would add differences of its own.
  const { product, warnings } = await browseOnce(
    page,
    stepFrom("screenshot", { ...request, format: "png", tiles: false }),
    ["screenshot"],
    services,
  );
  return {
    source: sourceOf(product.image),
    screenshot: services.images.reference(product.image),
    masked: request.maxImageWidth ? [] : product.masked,
    warnings: warnings.map(({ code, message }) => ({ code, message: `Side ${name}: ${message}` })),
  };
}
