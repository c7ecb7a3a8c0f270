import type { FindTextAnswer, FindTextRequest } from "../contract/browsing/find-text.ts";
import { browseOnce } from "./browse.ts";
import { sourceOf } from "./products.ts";
import { readImage } from "./read-image.ts";
import type { Services } from "./services.ts";
import { stepFrom } from "./step-from.ts";

export async function findText(request: FindTextRequest, services: Services): Promise<FindTextAnswer> {
  const startedAt = Date.now();
  if (request.input !== undefined) {
    const found = await readImage(await services.images.resolve(request.input, "input"), request, services);
    return { ...found, warnings: [], duration_ms: Date.now() - startedAt };
  }
  const { product, warnings } = await browseOnce(
    request,
    stepFrom("find_text", request),
    ["text", "to-read"],
    services,
  );
  const found = product.kind === "text" ? product.found : await readImage(sourceOf(product.image), request, services);
  return { ...found, warnings, duration_ms: Date.now() - startedAt };
}
