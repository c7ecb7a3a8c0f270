import { metered, vetted } from "../calls/metered.ts";
import { withIdempotencyKey } from "../calls/runtime.ts";
import { ApiError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { deleteImage, listPins, pinImage, readImage, unpinImage } from "../storage/images.ts";
import { referenceTo } from "../storage/links.ts";
import { idempotencyKeyOf } from "./body.ts";
import type { ApiContext } from "./context.ts";
import type { Handlers } from "./handler.ts";
import { atMostOnce } from "./perform.ts";
import { withUsageHeaders } from "./usage-headers.ts";

export const imageHandlers = {
  async uploadImage({ runtime, context, caller, request }) {
    const store = (key?: string) =>
      metered(runtime, withIdempotencyKey(caller, key), LIMITS.syncCallSec, async ({ vision, images }) => {
        const { image } = await vision("store", { image: { data: Buffer.from(request).toString("base64") } });
        return { ...images.reference(image), warnings: [] };
      });
    const { answer } = await withUsageHeaders(runtime, context, caller, async () => {
      const key = await vetted(runtime, caller, () => {
        checkUpload(context, request);
        return idempotencyKeyOf(context);
      });
      const repeatable =
        key === undefined ? undefined : { key, request, timeoutSec: LIMITS.syncCallSec, harmless: true };
      return atMostOnce(runtime, caller, repeatable, () => store(key));
    });
    return answer;
  },
  async getImage({ runtime, context, caller, id }) {
    const { bytes, contentType } = await readImage(runtime.bucket, caller.account.id, id);
    context.header("Content-Type", contentType);
    return bytes;
  },
  async deleteImage({ runtime, caller, id }) {
    await deleteImage(runtime, caller.account.id, id);
    return { id, deleted: true };
  },
  listPins: async ({ runtime, caller }) => ({ pinned: await listPins(runtime.table, caller.account.id) }),
  async pinImage({ runtime, caller: { account, links }, id }) {
    const { width, height } = await pinImage(runtime, account.id, id);
    return { ...referenceTo(links, account.id, { id, width, height }), pinned: true };
  },
  async unpinImage({ runtime, caller, id }) {
    await unpinImage(runtime, caller.account.id, id);
    return { id, pinned: false };
  },
} satisfies Partial<Handlers>;

function checkUpload({ req }: ApiContext, bytes: Uint8Array): void {
  const hint = "Send the file's own bytes, as curl --data-binary @file does.";
  if (bytes.length === 0) throw new ApiError("invalid_image", "The body is empty.", { hint });
  if (req.header("content-type")?.startsWith("multipart/"))
    throw new ApiError("invalid_image", "The body is a form, not an image.", { hint });
}
