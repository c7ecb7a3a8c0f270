import { ApiError } from "../contract/errors.ts";
import { LIMITS } from "../contract/limits.ts";
import { IMAGE_ID } from "../contract/resources/images.ts";
import { type EncodedImage, storedImage } from "../contract/workers/work.ts";
import type { Bucket, Stores } from "./bucket.ts";
import { accountPartition, objectKey } from "./layout.ts";
import { fewerThan, type Table } from "./table.ts";

/** Where an image may be. A pinned one has a copy that no lifecycle rule reaches. */
function placesOf(accountId: string, id: string): string[] {
  return IMAGE_ID.test(id) ? [objectKey("images", accountId, id), objectKey("pinned", accountId, id)] : [];
}

export function imageNotFound(field?: string): ApiError {
  const hint = "Images are kept for 7 days unless pinned, and only the account that made one can use it.";
  return new ApiError("not_found", `${field ? `${field}: there` : "There"} is no such image.`, { hint });
}

/** The key of the object that holds an image. */
export async function locateImage(bucket: Bucket, accountId: string, id: string, field?: string): Promise<string> {
  for (const key of placesOf(accountId, id)) if (await bucket.head(key)) return key;
  throw imageNotFound(field);
}

export async function readImage(bucket: Bucket, accountId: string, id: string): Promise<EncodedImage> {
  for (const key of placesOf(accountId, id)) {
    const object = await bucket.get(key);
    if (!object) continue;
    // Written by a function that runs strangers' pages: it is served as an image or not at all.
    const contentType = storedImage.shape.contentType.parse(object.contentType);
    const { width, height } = object.metadata;
    return { bytes: object.bytes, contentType, width: Number(width), height: Number(height) };
  }
  throw imageNotFound();
}

export async function deleteImage(stores: Stores, accountId: string, id: string): Promise<void> {
  await unpinImage(stores, accountId, id);
  await stores.bucket.delete(objectKey("images", accountId, id));
}

const pinsOf = (accountId: string) => ({ pk: accountPartition(accountId), sk: "pins" });

export async function listPins(table: Table, accountId: string): Promise<string[]> {
  return [...((await table.get<{ ids?: Set<string> }>(pinsOf(accountId)))?.ids ?? [])].sort();
}

/** Counted before it is copied, so that a crash in between cannot leave a copy that nothing lists. */
export async function pinImage({ table, bucket }: Stores, accountId: string, id: string): Promise<EncodedImage> {
  const image = await readImage(bucket, accountId, id);
  const counted = await table.update(pinsOf(accountId), {
    add: ["#ids :ids"],
    when: `${fewerThan("ids", "most")} OR contains(#ids, :id)`,
    values: { id, ids: new Set([id]), most: LIMITS.pinnedImages },
  });
  if (!counted) {
    const hint = "GET /images lists them, and DELETE /images/:id/pin unpins one.";
    throw new ApiError("quota_exceeded", `An account can pin ${LIMITS.pinnedImages} images.`, { hint });
  }
  const metadata = { width: String(image.width), height: String(image.height) };
  await bucket.put(objectKey("pinned", accountId, id), { body: image.bytes, contentType: image.contentType, metadata });
  return image;
}

export async function unpinImage({ table, bucket }: Stores, accountId: string, id: string): Promise<void> {
  if (!(await listPins(table, accountId)).includes(id)) {
    await locateImage(bucket, accountId, id);
    return;
  }
  await bucket.delete(objectKey("pinned", accountId, id));
  await table.update(pinsOf(accountId), { delete: ["#ids :ids"], values: { ids: new Set([id]) } });
}
