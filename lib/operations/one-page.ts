// The routes that are one step on one page.
import type { PdfAnswer, PdfRequest, ScreenshotAnswer, ScreenshotRequest } from "../contract/browsing/capture.ts";
import type { InspectAnswer, InspectRequest } from "../contract/browsing/inspect.ts";
import type { ObserveAnswer, ObserveRequest } from "../contract/browsing/observe.ts";
import { pageOptions } from "../contract/browsing/page-options.ts";
import type { WaitForChangeAnswer, WaitForChangeRequest } from "../contract/browsing/wait-for-change.ts";
import type { LogAnswer, LogRequest } from "../contract/diagnosis/log.ts";
import { ApiError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { afterSteps, browse, browseOnce } from "./browse.ts";
import { completeSteps } from "./products.ts";
import type { Services } from "./services.ts";
import { stepFrom } from "./step-from.ts";

export async function screenshot(request: ScreenshotRequest, services: Services): Promise<ScreenshotAnswer> {
  const startedAt = Date.now();
  const { product, warnings, httpStatusCode } = await browseOnce(
    request,
    stepFrom("screenshot", request),
    ["screenshot"],
    services,
  );
  const { image, tiles, metadata } = product;
  if (image.sizeBytes > LIMITS.inlineBytes)
    throw new ApiError("too_large", "The image is larger than 20 MB.", {
      hint: "Use format jpeg, maxImageWidth or fullPageMaxHeight.",
    });
  return {
    data: image.data ?? "",
    content_type: image.contentType,
    size_bytes: image.sizeBytes,
    image: services.images.reference(image),
    tiles: tiles?.map(services.images.reference),
    metadata,
    httpStatusCode,
    warnings,
    duration_ms: Date.now() - startedAt,
  };
}

export async function pdf(request: PdfRequest, services: Services): Promise<PdfAnswer> {
  const startedAt = Date.now();
  const { product, warnings, httpStatusCode } = await browseOnce(request, stepFrom("pdf", request), ["pdf"], services);
  const size_bytes = Buffer.byteLength(product.data, "base64");
  return {
    data: product.data,
    content_type: "application/pdf",
    size_bytes,
    httpStatusCode,
    warnings,
    duration_ms: Date.now() - startedAt,
  };
}

export async function inspect(request: InspectRequest, services: Services): Promise<InspectAnswer> {
  const startedAt = Date.now();
  const { product, warnings } = await browseOnce(request, stepFrom("inspect", request), ["inspection"], services);
  return { ...product.inspection, warnings, duration_ms: Date.now() - startedAt };
}

export async function observe(request: ObserveRequest, services: Services): Promise<ObserveAnswer> {
  const startedAt = Date.now();
  const { includeScreenshot, screenshotFormat: format, screenshotFullPage: fullPage } = request;
  const first = includeScreenshot ? [stepFrom("screenshot", { format, fullPage })] : [];
  const browsed = await browseOnce(request, stepFrom("observe", request), ["observation"], services, first);
  const shot = browsed.outcomes[0]?.product;
  const image = shot?.kind === "screenshot" ? shot.image : undefined;
  return {
    ...browsed.product.observation,
    screenshot: image && { base64: image.data ?? "", format, image: services.images.reference(image) },
    problems: browsed.problems,
    warnings: browsed.warnings,
    duration_ms: Date.now() - startedAt,
  };
}

export async function log({ session_id, ...query }: LogRequest, services: Services): Promise<LogAnswer> {
  const startedAt = Date.now();
  const { log, warnings } = await browse(pageOptions.parse({ session_id }), { steps: [], log: query }, services);
  if (!log) throw new ApiError("internal", "The browser gave no log.");
  return { ...log, warnings, duration_ms: Date.now() - startedAt };
}

export async function waitForChange(request: WaitForChangeRequest, services: Services): Promise<WaitForChangeAnswer> {
  const startedAt = Date.now();
  const { steps } = request;
  const browsed = await browseOnce(request, stepFrom("wait_for_change", request), ["watched"], services, steps);
  const { step_results } = await afterSteps(browsed, steps.length, () => completeSteps(browsed, services));
  const {
    product: { watched },
    warnings,
  } = browsed;
  return {
    ...watched,
    image: services.images.reference(watched.image),
    step_results: step_results.slice(0, steps.length),
    problems: browsed.problems,
    warnings,
    duration_ms: Date.now() - startedAt,
  };
}
